package refactorgpt.helper;

import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.Trees;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javax.lang.model.element.Element;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import javax.lang.model.element.VariableElement;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.util.ElementFilter;
import javax.lang.model.util.Elements;
import javax.lang.model.util.Types;

/** Numbers the classes, methods and variables that a tree names, and describes each once. */
final class Symbols {
    private final Elements elements;
    private final Types types;
    private final Trees trees;
    private final CompilationUnitTree unit;
    private final Map<Element, Integer> numbers = new IdentityHashMap<>();
    private final Map<TypeMirror, String> names = new IdentityHashMap<>();
    private final List<Map<String, Object>> described = new ArrayList<>();

    Symbols(JavacTask task, CompilationUnitTree unit) {
        this.unit = unit;
        elements = task.getElements();
        types = task.getTypes();
        trees = Trees.instance(task);
    }

    List<Map<String, Object>> described() {
        return described;
    }

    /** Empty for a type that javac could not resolve. */
    String name(TypeMirror type) {
        return names.computeIfAbsent(type, known -> known.getKind() == TypeKind.ERROR ? "" : known.toString());
    }

    int number(Element element) {
        if (!numbers.containsKey(element)) {
            Map<String, Object> symbol = new HashMap<>();
            numbers.put(element, described.size());
            described.add(symbol);
            describe(element, symbol);
        }
        return numbers.get(element);
    }

    boolean returnsNothing(TypeMirror functionalInterface) {
        if (types.asElement(functionalInterface) instanceof TypeElement type) {
            for (ExecutableElement method : ElementFilter.methodsIn(elements.getAllMembers(type))) {
                if (method.getModifiers().contains(Modifier.ABSTRACT)) {
                    return method.getReturnType().getKind() == TypeKind.VOID;
                }
            }
        }
        return false;
    }

    private void describe(Element element, Map<String, Object> symbol) {
        boolean own = isOwn(element);
        symbol.put("kind", element.getKind());
        symbol.put("name", element.getSimpleName());
        symbol.put("flags", element.getModifiers());
        symbol.put("own", own);
        symbol.put("type", name(element.asType()));
        if (element.getEnclosingElement() instanceof TypeElement owner) {
            symbol.put("owner", number(owner));
        }
        if (element instanceof VariableElement variable) {
            symbol.put("constant", variable.getConstantValue());
        } else if (element instanceof ExecutableElement method) {
            symbol.put("type", name(method.getReturnType()));
            symbol.put("erasure", types.erasure(method.asType()).toString());
            symbol.put("taken", method.getParameters().stream().map(Element::getSimpleName).toList());
            symbol.put("varargs", method.isVarArgs());
            symbol.put("generic", !method.getTypeParameters().isEmpty());
            symbol.put("thrown", method.getThrownTypes().stream().map(this::classNumber).toList());
            if (own) {
                symbol.put("members", method.getParameters().stream().map(this::number).toList());
            }
        } else if (element instanceof TypeElement type) {
            symbol.put("qualified", type.getQualifiedName());
            symbol.put("binary", elements.getBinaryName(type));
            symbol.put("generic", !type.getTypeParameters().isEmpty());
            symbol.put("functional", elements.isFunctionalInterface(type));
            if (own) {
                symbol.put("members", type.getEnclosedElements().stream().map(this::number).toList());
            }
        }
        if (element instanceof TypeElement || own && element instanceof VariableElement) {
            symbol.put("lineage", lineage(element.asType(), new LinkedHashSet<>()));
        }
    }

    private Integer classNumber(TypeMirror type) {
        Element element = types.asElement(types.erasure(type));
        return element == null ? null : number(element);
    }

    /** The erased type, then all of its supertypes. */
    private Set<String> lineage(TypeMirror type, Set<String> found) {
        boolean isNew = found.add(name(types.erasure(type)));
        if (isNew && type.getKind() == TypeKind.DECLARED) {
            types.directSupertypes(type).forEach(supertype -> lineage(supertype, found));
        }
        return found;
    }

    private boolean isOwn(Element element) {
        Element outermost = null;
        for (Element around = element; around != null; around = around.getEnclosingElement()) {
            outermost = around instanceof TypeElement ? around : outermost;
        }
        return outermost != null && unit.getTypeDecls().contains(trees.getTree(outermost));
    }
}

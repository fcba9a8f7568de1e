package refactorgpt.helper;

import com.sun.source.tree.BreakTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.ContinueTree;
import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.IdentifierTree;
import com.sun.source.tree.LambdaExpressionTree;
import com.sun.source.tree.LiteralTree;
import com.sun.source.tree.MemberReferenceTree;
import com.sun.source.tree.MemberSelectTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.VariableTree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.TreePath;
import com.sun.source.util.TreeScanner;
import com.sun.source.util.Trees;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javax.lang.model.element.Element;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.util.ElementFilter;

/** Writes javac's attributed tree in one shape for every kind of node, so that new syntax needs no change here. */
final class TreeDump {
    private static final Map<Tree.Kind, List<Method>> GETTERS = new EnumMap<>(Tree.Kind.class);
    private static final Set<Tree.Kind> NAMING = EnumSet.of(
            Tree.Kind.IDENTIFIER, Tree.Kind.MEMBER_SELECT, Tree.Kind.MEMBER_REFERENCE, Tree.Kind.METHOD_INVOCATION,
            Tree.Kind.NEW_CLASS, Tree.Kind.VARIABLE, Tree.Kind.METHOD, Tree.Kind.CLASS, Tree.Kind.INTERFACE,
            Tree.Kind.ENUM, Tree.Kind.RECORD, Tree.Kind.ANNOTATION_TYPE);

    private final JavacTask task;
    private final Trees trees;
    private final CompilationUnitTree unit;
    private final Symbols symbols;

    TreeDump(JavacTask task, CompilationUnitTree unit, Symbols symbols) {
        this.task = task;
        this.trees = Trees.instance(task);
        this.unit = unit;
        this.symbols = symbols;
    }

    Map<String, Object> dump() {
        return dump(new TreePath(unit), "");
    }

    private Map<String, Object> dump(TreePath path, String role) {
        Tree tree = path.getLeaf();
        Map<String, Object> node = new HashMap<>();
        node.put("kind", tree.getKind());
        node.put("role", role);
        node.put("start", trees.getSourcePositions().getStartPosition(unit, tree));
        node.put("end", trees.getSourcePositions().getEndPosition(unit, tree));
        describe(path, node);
        Map<Tree, String> roles = roles(tree);
        List<Object> children = new ArrayList<>();
        tree.accept(new TreeScanner<Void, Void>() {
            @Override
            public Void scan(Tree child, Void unused) {
                if (child != null) {
                    children.add(dump(new TreePath(path, child), roles.getOrDefault(child, "")));
                }
                return null;
            }
        }, null);
        if (!children.isEmpty()) {
            node.put("children", children);
        }
        return node;
    }

    private void describe(TreePath path, Map<String, Object> node) {
        Tree tree = path.getLeaf();
        TypeMirror type = tree instanceof ExpressionTree ? trees.getTypeMirror(path) : null;
        if (type != null) {
            node.put("type", symbols.name(type));
        }
        Element element = NAMING.contains(tree.getKind()) ? trees.getElement(path) : null;
        if (element != null) {
            node.put("symbol", symbols.number(element));
        }
        if (tree instanceof LiteralTree literal) {
            node.put("value", literal.getValue());
        } else if (tree instanceof LambdaExpressionTree && type != null) {
            node.put("value", symbols.returnsNothing(type));
        } else if (tree.getKind() == Tree.Kind.METHOD && element instanceof ExecutableElement method) {
            node.put("value", overrides(method, method.getEnclosingElement().asType()));
        } else if (nameOf(tree) != null) {
            node.put("name", nameOf(tree));
        }
    }

    /** Whether it overrides a method of any type above this one. */
    private boolean overrides(ExecutableElement method, TypeMirror type) {
        TypeElement owner = (TypeElement) method.getEnclosingElement();
        for (TypeMirror above : task.getTypes().directSupertypes(type)) {
            Element holder = task.getTypes().asElement(above);
            if (holder == null || above.getKind() == TypeKind.ERROR) {
                continue;
            }
            for (ExecutableElement other : ElementFilter.methodsIn(holder.getEnclosedElements())) {
                if (task.getElements().overrides(method, other, owner)) {
                    return true;
                }
            }
            if (overrides(method, above)) {
                return true;
            }
        }
        return false;
    }

    private static CharSequence nameOf(Tree tree) {
        return switch (tree.getKind()) {
            case IDENTIFIER -> ((IdentifierTree) tree).getName();
            case MEMBER_SELECT -> ((MemberSelectTree) tree).getIdentifier();
            case MEMBER_REFERENCE -> ((MemberReferenceTree) tree).getName();
            case VARIABLE -> ((VariableTree) tree).getName();
            case BREAK -> ((BreakTree) tree).getLabel();
            case CONTINUE -> ((ContinueTree) tree).getLabel();
            default -> null;
        };
    }

    /** A child's role is the name of the getter that returns it: "thenStatement" for getThenStatement. */
    private static Map<Tree, String> roles(Tree tree) {
        Map<Tree, String> roles = new IdentityHashMap<>();
        for (Method getter : GETTERS.computeIfAbsent(tree.getKind(), TreeDump::getters)) {
            String role = Character.toLowerCase(getter.getName().charAt(3)) + getter.getName().substring(4);
            Object value;
            try {
                value = getter.invoke(tree);
            } catch (ReflectiveOperationException unsupported) {
                continue;
            }
            for (Object child : value instanceof List<?> several ? several : Collections.singleton(value)) {
                if (child instanceof Tree subtree) {
                    roles.putIfAbsent(subtree, role);
                }
            }
        }
        return roles;
    }

    private static List<Method> getters(Tree.Kind kind) {
        List<Method> getters = new ArrayList<>();
        for (Method method : kind.asInterface() == null ? new Method[0] : kind.asInterface().getMethods()) {
            Class<?> returned = method.getReturnType();
            boolean givesTrees = Tree.class.isAssignableFrom(returned) || List.class.isAssignableFrom(returned);
            if (givesTrees && method.getName().startsWith("get") && method.getParameterCount() == 0) {
                getters.add(method);
            }
        }
        getters.sort(Comparator.comparing(Method::getName));
        return getters;
    }
}

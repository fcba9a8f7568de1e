import pytest

COUNT = """int count(Connection connection) throws SQLException {
    ResultSet rows = connection.prepareStatement("select 1").executeQuery();
    return rows.getInt(1);
}"""


@pytest.mark.parametrize(
    ("paste", "expected"),
    [
        (COUNT, "java.sql.Connection java.sql.ResultSet java.sql.SQLException"),
        ("Object f(String s) throws Exception { return new URL(s); }", "java.net.URL"),
        ('void f(Logger log) { log.log(Level.WARNING, ""); }', "java.util.logging.Level java.util.logging.Logger"),
        ("Date f(List<String> all) { return new Date(); }", "java.util.Date java.util.List"),
        ("Object f(String day) { return Date.valueOf(day).toLocalDate(); }", "java.sql.Date"),
        ("void f(JButton b) { new Timer(9, e -> b.doClick()).start(); }", "javax.swing.JButton javax.swing.Timer"),
        ("String f(Element e, Node n) { return e.getTagName() + n; }", "org.w3c.dom.Element org.w3c.dom.Node"),
        ("String f(List<Element> all) { return all.get(0).tagName(); }", "java.util.List"),
        ("String f(Member m, Option o, Entity e, Document d) { return m.getName() + o.getValue(); }", ""),
        ("int f(Path path, File file) { return path.edges() + file.getName().length(); }", "java.io.File"),
        ("Object f(Queue<String> q) { q.enqueue(null); return new Stack<String>(); }", "java.util.Stack"),
        ("Object f(Stack<String, String> a) { return new Period(1, 2); }", ""),
        ('import javax.ws.rs.Path;\n@Path("/a")\nclass A { Path path; }', ""),
        ('import javax.ws.rs.*;\n@Path("/a")\nclass A { }', ""),
        (f"package shop;\nclass A {{ List<String> all;\n{COUNT}\n}}", "java.util.List"),
    ],
)
def test_a_type_of_the_jdk_is_imported_only_where_the_code_bears_it_out(product, paste, expected):
    assert product.snippet(paste).form.shaping.imports == tuple(f"import {name};" for name in expected.split())

//! Spring, JAX-RS, servlets, listeners and beans.

use serde_json::json;

use super::{Report, routes, table};
use crate::sandbox::Sandbox;

#[test]
fn a_route_has_its_verb_full_path_handler_and_line() {
    let api = "package web;\nimport static base.Paths.ROOT;\n@RestController @RequestMapping(ROOT + Names.CRATES)\n\
        class CrateApi {\n  @GetMapping\n  String list() { return \"\"; }\n}";
    let rows = table(
        &[
            ("web/CrateApi.java", api),
            ("web/Names.java", "package web; interface Names { String CRATES = \"/crates\"; }"),
            (
                "base/Paths.java",
                "package base; class Paths { static final String V = \"v1\", ROOT = \"/api/\" + V; }",
            ),
        ],
        "routes",
    );
    let row = json!({"verb": "GET", "route": "/api/v1/crates", "handler": "list",
        "component": "web/CrateApi.java::CrateApi", "path": "web/CrateApi.java", "line": 6});
    assert_eq!(rows, [row]);
}

#[test]
fn spring_multiplies_paths_and_verbs_and_leaves_out_what_is_no_route() {
    let source = r#"
        @Controller @RequestMapping({"/a", "b"}) class Api {
            @RequestMapping(path = "/x", method = {RequestMethod.PUT, POST}) void put() {}
            @RequestMapping(value = "y", produces = "text/plain") void any() {}
        }
        @ControllerAdvice class Errors { @RequestMapping(produces = "a/b") @ExceptionHandler void on() {} }
        @FeignClient("bank") interface Bank { @GetMapping("/rates") String rates(); }"#;
    assert_eq!(
        routes(&[("Api.java", source)]),
        ["POST /a/x put", "PUT /a/x put", "ANY /a/y any", "POST /b/x put", "PUT /b/x put", "ANY /b/y any"]
    );
}

#[test]
fn a_controller_inherits_the_mappings_of_its_interface_and_base() {
    let source = r#"
        @RequestMapping("/pets") interface PetApi { @GetMapping("/{id}") String show(long id); }
        abstract class Base { @DeleteMapping("/all") void clear() {} }
        @RestController class Pets extends Base implements PetApi { public String show(long id) { return ""; } }"#;
    let rows = table(&[("Pets.java", source)], "routes");
    assert!(rows.iter().all(|row| row["component"] == "Pets.java::Pets"), "{rows:?}");
    assert_eq!(routes(&[("Pets.java", source)]), ["DELETE /pets/all clear", "GET /pets/{id} show"]);
}

#[test]
fn settings_give_the_context_path_and_fill_placeholders() {
    let api = r#"@RestController class Api { @GetMapping("${api.base}/${api.part:crates}") void list() {} }"#;
    let yaml =
        "server:\n  tags: [a, b]\n  servlet:\n    context-path: /shop\napi.base: /v2\n---\napi.base: /test\n";
    for settings in [
        ("application.yml", yaml),
        ("application.properties", "server.servlet.contextPath=/shop\napi.base = /v2"),
    ] {
        assert_eq!(routes(&[("Api.java", api), settings]), ["GET /shop/v2/crates list"]);
    }
}

#[test]
fn a_part_that_is_not_known_is_shown_and_reported() {
    let source = r#"@RestController class Api { static final String A = B, B = A;
        @GetMapping(Library.ROOT + "/x") void x() {} @GetMapping(A) void circle() {} }"#;
    let ran =
        Sandbox::new(&[("Api.java", source)]).run(&["dictionary", "--table", "routes", "--format", "csv"]);
    assert!(ran.stdout.contains("/${Library.ROOT}/x") && ran.stdout.contains("circle"), "{}", ran.stdout);
    assert!(ran.stderr.contains("Api.java:2: the value of `Library.ROOT`"), "{}", ran.stderr);
}

#[test]
fn no_route_is_lost_however_many_a_class_has() {
    let methods: String = (0..300).map(|n| format!("@GetMapping(\"/step{n}\") void m{n}() {{}}\n")).collect();
    let source = format!("@RestController class Api {{ {methods} }}");
    assert_eq!(routes(&[("Api.java", &source)]).len(), 300);
    let summary = Report::of(&[("Api.java", &source)]).component("::Api")["entry_point"].to_string();
    assert!(summary.ends_with(" more\""), "{summary}");
}

#[test]
fn kotlin_controllers_are_read_like_java_ones() {
    let source = "package a\n\nconst val ROOT = \"/api\"\n\n@RestController\n@RequestMapping(\"$ROOT/crates\")\n\
        class Crates(private val repo: Repo) {\n    @PostMapping(value = [\"/{id}\"])\n    fun add(id: Int) {}\n}\n";
    assert_eq!(routes(&[("Crates.kt", source)]), ["POST /api/crates/{id} add"]);
}

#[test]
fn router_functions_give_routes_to_their_handlers() {
    let source = r#"class Orders { Object list(Object request) { return null; } }
        @Configuration class Routes { @Bean RouterFunction<Object> all(Orders orders) {
            return nest(path("/api"), route(GET("/orders"), orders::list)).and(route().POST("/ping", it -> ok()).build()); } }"#;
    assert_eq!(routes(&[("Routes.java", source)]), ["GET /api/orders list", "POST /ping (anonymous)"]);
}

#[test]
fn jax_rs_joins_application_resource_and_sub_resource() {
    let source = r#"
        @ApplicationPath("rest") class App extends Application {}
        @Path("/cargo/") class Cargo { @GET Object list() {} @POST @Path("{id}") void add() {} @Path("{id}/legs") Legs legs() {} }
        class Legs { @DELETE void drop() {} }"#;
    assert_eq!(
        routes(&[("App.java", source)]),
        ["GET /rest/cargo list", "POST /rest/cargo/{id} add", "DELETE /rest/cargo/{id}/legs drop"]
    );
}

#[test]
fn servlets_have_a_route_for_each_verb_and_dispatchers_give_a_prefix() {
    let servlet = |name: &str, class: &str, url: &str| {
        format!(
            "<servlet><servlet-name>{name}</servlet-name><servlet-class>{class}</servlet-class></servlet>\
             <servlet-mapping><servlet-name>{name}</servlet-name><url-pattern>{url}</url-pattern></servlet-mapping>"
        )
    };
    let web = format!(
        "<web-app>{}{}</web-app>",
        servlet("t", "a.Till", "/till"),
        servlet("d", "s.DispatcherServlet", "/mvc/*")
    );
    let source = r#"package a;
        class Base extends HttpServlet { void doPost() {} }
        class Till extends Base { void doGet() {} }
        @WebServlet(urlPatterns = Ping.URL) class Ping extends HttpServlet { static final String URL = "/ping"; }
        @Controller class Home { @GetMapping("/home") void home() {} }"#;
    assert_eq!(
        routes(&[("WEB-INF/web.xml", &web), ("A.java", source)]),
        ["GET /mvc/home home", "ANY /ping Ping", "GET /till doGet", "POST /till doPost"]
    );
}

#[test]
fn pages_and_controllers_lead_to_one_another() {
    let report = Report::of(&[
        (
            "Cart.java",
            r#"@Controller class Cart { @GetMapping("/cart") String show() { return "shop/basket"; } }"#,
        ),
        ("web/shop/basket.jsp", r#"<a href="${root}/cart?x=1">Again</a>"#),
    ]);
    assert_eq!(report.used_names("::Cart"), ["basket"]);
    assert_eq!(report.used_names("::basket"), ["Cart"]);
}

#[test]
fn listeners_and_schedules_have_their_topic_or_time() {
    let source = r#"
        class Topics { static final String PAID = "paid"; }
        class Night { @Scheduled(cron = "0 0 2 * * *") void run() {} @Scheduled(fixedRate = 5000) void poll() {} }
        class OnKafka { @KafkaListener(topics = {Topics.PAID, "sent"}) void on(String m) {} }
        @MessageDriven(activationConfig = {@ActivationConfigProperty(propertyName = "destination", propertyValue = "jms/Q")})
        class OnJms {}
        class OnEvent { @EventListener void on(Paid e) {} }
        @Service class Sender { KafkaTemplate<String, String> kafka; void go() { kafka.send(Topics.PAID, "x"); } }"#;
    let report = Report::of(&[("Jobs.java", source)]);
    let entry = |name| report.component(name)["entry_point"].as_str().unwrap();
    assert_eq!(entry("::Night"), "timer 0 0 2 * * *, timer every 5000 ms");
    assert_eq!(entry("::OnKafka"), "message listener paid, message listener sent");
    assert_eq!(entry("::OnJms"), "message listener jms/Q");
    assert_eq!(entry("::OnEvent"), "event listener Paid");
    assert_eq!(report.stores("::OnKafka"), ["paid r", "sent r"]);
    assert_eq!(report.stores("::Sender"), ["paid w"]);
}

#[test]
fn what_a_container_creates_is_not_unused() {
    let source = r#"package a;
        @Component @interface UseCase {} @UseCase class Checkout {}
        @Configuration class Setup {} interface Tax {} @Service class FlatTax implements Tax {}
        class InXml {} class Provided {} class CommentedOut {} class Dead {}"#;
    let report = Report::of(&[
        ("A.java", source),
        ("beans.xml", r#"<beans><bean class="a.InXml"/><!-- <bean class="a.CommentedOut"/> --></beans>"#),
        ("META-INF/services/a.Tax", "a.Provided\n"),
    ]);
    assert_eq!(report.unused_names(), ["CommentedOut", "Dead"]);
    assert_eq!(report.component("::FlatTax")["managed_by"], "Spring bean");
    let edges = report.0["edges"].as_array().unwrap();
    let implemented = edges.iter().find(|edge| edge["kind"] == "implemented_by").unwrap();
    assert_eq!([&implemented["from"], &implemented["to"]], ["A.java::Tax", "A.java::FlatTax"]);
}

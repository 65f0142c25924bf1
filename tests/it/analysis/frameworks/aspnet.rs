//! ASP.NET and Entity Framework.

use super::{Report, routes};

#[test]
fn attributes_join_with_inherited_prefixes_and_tokens() {
    let source = r#"namespace Shop;
        static class Paths { public const string Root = "api"; }
        [Route($"{Paths.Root}/[controller]")] public abstract class Base : ControllerBase {}
        public class OrdersController : Base {
            [HttpGet] public void List() {}
            [HttpPost("{id}/[action]")] public void CancelAsync(int id) {}
            [HttpDelete, Route("~/purge")] public void Purge() {}
            [NonAction] public void Help() {} private void Hidden() {}
        }"#;
    assert_eq!(
        routes(&[("Api.cs", source)]),
        ["GET /api/Orders List", "POST /api/Orders/{id}/Cancel CancelAsync", "DELETE /purge Purge"]
    );
}

#[test]
fn conventions_give_routes_to_actions_with_no_template() {
    let program = r#"app.MapControllerRoute("areas", "{area:exists}/{controller}/{action}");
        app.MapControllerRoute(name: "default", pattern: "{controller=Home}/{action=Index}/{id?}");"#;
    let source = r#"
        public class HomeController : Controller { public void Index() {} [HttpPost] public void Edit(int id) {} }
        [Area("Admin")] public class UsersController : Controller { public void List() {} }"#;
    assert_eq!(
        routes(&[("Program.cs", program), ("Controllers.cs", source)]),
        ["ANY / Index", "ANY /Admin/Users/List List", "POST /Home/Edit/{id?} Edit", "ANY /Home/Index Index"]
    );
}

#[test]
fn web_api_2_takes_the_verb_from_the_name() {
    let source = r#"public class CratesController : ApiController { public void GetAll() {} public void Put(int id) {} }
        [RoutePrefix("v2")] public class LegsController : ApiController { [Route("legs")] public void Delete() {} }"#;
    assert_eq!(
        routes(&[("A.cs", source)]),
        ["GET /api/Crates GetAll", "PUT /api/Crates/{id?} Put", "DELETE /v2/legs Delete"]
    );
}

#[test]
fn minimal_apis_follow_groups_into_other_files() {
    let program = r#"using Shop; var app = Build(); var api = app.MapGroup("/api").RequireAuthorization();
        api.MapGroup("items").MapItems(); app.MapMethods("/ping", new[] { "GET", "HEAD" }, () => 1);"#;
    let items = r#"namespace Shop; public static class Items {
        public static void MapItems(this RouteGroupBuilder group) { group.MapGet("/", List); group.MapPut("/{id}", (int id) => 1); }
        static int List() => 1; }"#;
    assert_eq!(
        routes(&[("Program.cs", program), ("Items.cs", items)]),
        [
            "GET /api/items List",
            "PUT /api/items/{id} MapItems",
            "GET /ping (anonymous)",
            "HEAD /ping (anonymous)"
        ]
    );
}

#[test]
fn pages_have_routes_from_their_paths_and_handlers() {
    let model = "namespace W.Pages; class EditModel : PageModel { public void OnGet() {} public void OnPostSaveAsync() {} }";
    assert_eq!(
        routes(&[
            ("W/Pages/Orders/Edit.cshtml", "@page \"{id}\"\n@model EditModel\n<p>Edit</p>"),
            ("W/Pages/Orders/Edit.cshtml.cs", model),
            ("W/Pages/Index.cshtml", "@page\n<p>Home</p>"),
            ("W/Fares.razor", "@page \"/fares\"\n@* @page \"/old\" *@\n<p>Fares</p>"),
        ]),
        [
            "GET / Index",
            "GET /Orders/Edit/{id} OnGet",
            "POST /Orders/Edit/{id} OnPostSaveAsync",
            "GET /fares Fares"
        ]
    );
}

#[test]
fn entity_framework_reads_and_writes_the_tables_of_its_sets() {
    let source = r#"namespace Shop;
        class Order { public int Status { get; set; } public List<Line> Lines { get; set; } }
        [Table("order_line")] class Line {} class Buyer {}
        class BuyerMap : IEntityTypeConfiguration<Buyer> { public void Configure(EntityTypeBuilder<Buyer> b) { b.ToTable("people"); } }
        class Store : DbContext { public DbSet<Order> Orders => Set<Order>(); public DbSet<Buyer> Buyers { get; set; } }
        class Lister(Store db) { object Go() => db.Orders.Include(o => o.Lines).ToList(); }
        class Adder { Store _store; void Go() { _store.Add(new Buyer()); _store.Set<Line>().Remove(null); _store.SaveChanges(); } }
        class Closer { Store db; async void Go() { var order = await db.Orders.FindAsync(1); order.Status = 2; db.SaveChanges(); } }
        interface IRepository<T> {} class Keeper { IRepository<Buyer> buyers; void Go() { buyers.UpdateAsync(null); } }"#;
    let report = Report::of(&[("Shop.cs", source)]);
    assert_eq!(report.stores("::Lister"), ["ORDERS r", "ORDER_LINE r"]);
    assert_eq!(report.stores("::Adder"), ["ORDER_LINE w", "PEOPLE w"]);
    assert_eq!(report.stores("::Closer"), ["ORDERS rw"]);
    assert_eq!(report.stores("::Keeper"), ["PEOPLE w"]);
    assert!(!report.unused_names().contains(&"BuyerMap"));
}

//! Razor, Vue and Svelte files, and Rails associations.

use super::Report;

#[test]
fn razor_uses_what_its_directives_markup_and_code_name() {
    let page = "@inject FareService Fares\n<Badge Text=\"é\" /> a@Unused.org @* Unused *@\n<p>@Money.Show(Fares.Get())</p>\n\
        @code {\n    private Ticket ticket = new(); // }\n    void Buy() { Till.Ring(\"}\"); }\n}\n";
    let services = "namespace Bus.Services; class FareService {} class Money {} class Ticket {} class Till {} class Unused {}";
    let report = Report::of(&[
        ("Pages/Fares.razor", page),
        ("Shared/Badge.razor", "<b>Badge</b>"),
        ("Services/All.cs", services),
        ("_Imports.razor", "@using Bus.Services"),
    ]);
    assert_eq!(report.used_names("::Fares"), ["FareService", "Money", "Ticket", "Till", "Badge"]);
}

#[test]
fn razor_tells_code_from_text_in_a_block() {
    let page = "@foreach (var it in Model)\r\n{\r\n  var tax = Tax.Of(it);\r\n  <p>\r\n  Order\r\n  @Money.Show(tax)\r\n  </p>\r\n}";
    let report =
        Report::of(&[("List.cshtml", page), ("All.cs", "class Tax {} class Order {} class Money {}")]);
    assert_eq!(report.used_names("::List"), ["Tax", "Money"]);
}

#[test]
fn a_controller_shows_the_views_in_its_folder() {
    let report = Report::of(&[
        (
            "Controllers/Cart.cs",
            "public class CartController : Controller { public object Index() => View(); }",
        ),
        ("Views/Cart/Index.cshtml", "<partial name=\"_Line\" />"),
        ("Views/Shared/_Line.cshtml", "<li>Line</li>"),
    ]);
    assert_eq!(report.used_names("::CartController"), ["Index"]);
    assert_eq!(report.used_names("::Index"), ["_Line"]);
}

const MONEY: (&str, &str) =
    ("src/lib/money.ts", "export function round() {}\nexport function show() {}\nexport function idle() {}");

#[test]
fn a_vue_file_uses_what_its_script_and_template_name() {
    let card = "<template><fare-tag :n=\"show(n)\"/><BusIcon/> idle <!-- {{ idle() }} --></template>\n\
        <script setup lang=\"ts\" generic=\"T extends A<B>\">\nimport { round, show, idle } from '@/lib/money'\n\
        import FareTag from './Tag.vue'\nconst n = round()\n</script>\n<style>b { color: red }</style>";
    let report = Report::of(&[
        MONEY,
        ("src/Card.vue", card),
        ("src/Tag.vue", "<script>export default { methods: { go() {} } }</script>"),
        ("src/bus-icon.vue", "<template><i/></template>"),
        ("src/main.js", "import Card from './Card'; mount(Card);"),
    ]);
    assert_eq!(report.used_names("::Card"), ["Tag", "bus-icon", "round", "show"]);
    assert_eq!(report.used_names("::main"), ["Card"]);
}

#[test]
fn a_svelte_file_uses_what_its_script_and_markup_name() {
    let page = "<script>import { round, show } from '$lib/money'; import Tag from './Tag.svelte'; $: n = round();</script>\n\
        {#if n}<Tag text={show({ n })} />{/if}";
    let report = Report::of(&[MONEY, ("src/+page.svelte", page), ("src/Tag.svelte", "<b>Tag</b>")]);
    assert_eq!(report.used_names("::+page"), ["Tag", "round", "show"]);
    assert_eq!(report.unused_names(), ["idle"]);
}

#[test]
fn rails_associations_name_their_models() {
    let trip = "class Trip < ApplicationRecord\n  belongs_to :coach\n  has_many :seat_categories\n  \
        has_one :pilot, class_name: 'Person'\n  belongs_to :owner, polymorphic: true\nend\n";
    let others =
        "class Coach\nend\nclass SeatCategory\nend\nclass Person\nend\nclass Pilot\nend\nclass Owner\nend\n";
    let report = Report::of(&[("trip.rb", trip), ("others.rb", others)]);
    assert_eq!(report.used_names("::Trip"), ["Coach", "SeatCategory", "Person"]);
}

//! The C# classes that a host starts, or that a library finds by scanning an assembly.

use super::FAMILY;
use crate::facts::{Access, EntryKind, Mode, StoreKind};
use crate::readers::found::{Fact, Found};
use crate::readers::frameworks::system::{ClassRef, System, Target};
use crate::readers::frameworks::url;
use crate::readers::wiring::{ClassKind, Method};

/// The library types whose heirs are found by scanning.
const SCANNED: &str = "IRequestHandler RequestHandler INotificationHandler IPipelineBehavior AbstractValidator Profile \
    IEntityTypeConfiguration EntityTypeConfiguration Migration DbMigration DbMigrationsConfiguration ModelSnapshot \
    IDesignTimeDbContextFactory DbContext IdentityDbContext ViewComponent TagHelper IHostingStartup HttpApplication \
    AreaRegistration ICarterModule UserControl MasterPage";

pub fn read(system: &System<'_>, found: &mut Found) {
    for class in system.classes(FAMILY).filter(|it| it.it.kind == ClassKind::Concrete) {
        let (component, target) = (system.component(class), || Target::of_class(system, class));
        if class.it.name.dotted == "Startup" {
            found.add(component, Fact::Managed("ASP.NET start-up class".into()));
        }
        for base in system.lineage(class).0.iter().filter(|it| it.class.is_none()) {
            let message = base.arguments.first().map_or("", |it| it.it.name.last());
            match base.name {
                "BackgroundService" | "IHostedService" => {
                    target().add(found, EntryKind::Other, "", "background service")
                }
                "IJob" => target().add(found, EntryKind::Other, "", "Quartz job"),
                "IConsumer" | "IHandleMessages" => target().add(found, EntryKind::Listener, "", message),
                name if SCANNED.split(' ').any(|it| it == name) => {
                    found.add(component, Fact::Managed(format!("found as a {name}").into()))
                }
                _ => {}
            }
        }
        class.it.methods.iter().for_each(|method| read_triggers(system, class, method, found));
    }
}

/// An Azure function says on a parameter what starts it.
fn read_triggers(system: &System<'_>, class: ClassRef<'_>, method: &Method, found: &mut Found) {
    for trigger in method.parameters.iter().flat_map(|it| &it.annotations.0) {
        let target = Target::new(system, class, &method.name, class.unit, method.line);
        let value = |keys| trigger.value(keys).map(|it| system.text(class.with(it)));
        let first = || value(&["value"]).unwrap_or_default();
        match trigger.name.last() {
            "TimerTrigger" => target.add(found, EntryKind::Schedule, "", &first()),
            "QueueTrigger" | "ServiceBusTrigger" | "EventHubTrigger" | "RabbitMQTrigger" => {
                target.add(found, EntryKind::Listener, "", &first());
                found.add(
                    target.component,
                    Fact::Access(Access::new(&first(), StoreKind::Queue, Mode::READ, target.place)),
                );
            }
            "HttpTrigger" => {
                let verbs: Vec<_> =
                    trigger.values(&["value"]).filter_map(|it| url::verb(it.word())).collect();
                let function = method
                    .annotations
                    .find(&["Function", "FunctionName"])
                    .and_then(|it| it.value(&["value"]));
                let route = value(&["Route"])
                    .filter(|it| it != "${null}")
                    .or(function.map(|it| system.text(class.with(it))));
                target.add_routes(found, &verbs, &url::join_trimmed(&["api", &route.unwrap_or_default()]));
            }
            _ => {}
        }
    }
}

//! Schedules, message listeners and event listeners, and the queues that code sends to.

use super::FAMILY;
use crate::facts::{Access, EntryKind, Mode, Place, StoreKind};
use crate::readers::found::{Fact, Found};
use crate::readers::frameworks::system::{ClassRef, InFile, System, Target};
use crate::readers::wiring::{Annotation, ClassKind, Method, MethodCall};

/// Each annotation, with the keys that may name its queue or topic.
const LISTENERS: &[(&str, &[&str])] = &[
    ("KafkaListener", &["topics", "topicPattern", "topicPartitions.topic"]),
    ("JmsListener", &["destination"]),
    (
        "RabbitListener",
        &[
            "queues",
            "bindings.value.value",
            "bindings.value.name",
            "queuesToDeclare.value",
            "queuesToDeclare.name",
        ],
    ),
    ("SqsListener", &["value", "queueNames"]),
    ("PulsarListener", &["topics", "topicPattern"]),
    ("RocketMQMessageListener", &["topic"]),
    ("StreamListener", &["value", "target"]),
    ("ServiceActivator", &["inputChannel"]),
    ("MessageMapping", &["value"]),
    ("Incoming", &["value"]),
];

/// The library types that the outside starts, each with its method and with what it is called.
const STARTED: &[(&str, &str, &str)] = &[
    ("CommandLineRunner", "run", "start-up task"),
    ("ApplicationRunner", "run", "start-up task"),
    ("QuartzJobBean", "executeInternal", "Quartz job"),
    ("Job", "execute", "Quartz job"),
    ("ApplicationListener", "onApplicationEvent", "event listener"),
];

pub fn read(system: &System<'_>, found: &mut Found) {
    for class in system.classes(FAMILY) {
        for annotation in &class.it.annotations.0 {
            read_annotation(system, class.with(annotation), &Target::of_class(system, class), found);
        }
        for method in &class.it.methods {
            read_method(system, class, method, found);
        }
        for base in system
            .lineage(class)
            .0
            .iter()
            .filter(|it| it.class.is_none() && class.it.kind == ClassKind::Concrete)
        {
            let Some((_, method, what)) = STARTED.iter().find(|it| it.0 == base.name) else { continue };
            let Some(method) = system.operations(class).find(|it| it.name == *method) else { continue };
            let event = base.arguments.first().map_or("", |it| it.it.name.last());
            let target = Target::new(system, class, &method.name, class.unit, method.lines.start);
            target.add(found, EntryKind::Other, "", format!("{what} {event}").trim_end());
        }
    }
    system.all(Some(FAMILY), |wiring| &wiring.calls).for_each(|call| read_send(system, call, found));
}

fn read_method(system: &System<'_>, class: ClassRef<'_>, method: &Method, found: &mut Found) {
    let target = || Target::new(system, class, &method.name, class.unit, method.line);
    for annotation in &method.annotations.0 {
        read_annotation(system, class.with(annotation), &target(), found);
    }
    let listener = method.annotations.find(&[
        "EventListener",
        "TransactionalEventListener",
        "ApplicationModuleListener",
    ]);
    let observed = method.parameters.iter().find(|it| it.annotations.has(&["Observes", "ObservesAsync"]));
    if listener.is_some() || observed.is_some() {
        let named = listener.and_then(|it| it.value(&["value", "classes"])).map(|it| it.word());
        let event = named.or(observed.or(method.parameters.first()).map(|it| it.declared.name.last()));
        target().add(
            found,
            EntryKind::Other,
            "",
            format!("event listener {}", event.unwrap_or_default()).trim_end(),
        );
    }
}

fn read_annotation(
    system: &System<'_>,
    annotation: InFile<'_, Annotation>,
    target: &Target,
    found: &mut Found,
) {
    let values = |keys: &[&str]| -> Vec<String> {
        annotation.it.values(keys).map(|it| system.text(annotation.with(it))).collect()
    };
    let mut queues: Vec<String> = match annotation.it.name.last() {
        "Scheduled" | "Schedules" | "Schedule" | "Timeout" => {
            return times(system, annotation)
                .iter()
                .for_each(|it| target.add(found, EntryKind::Schedule, "", it));
        }
        "MessageDriven" => {
            let properties = values(&["activationConfig.propertyName"])
                .into_iter()
                .zip(values(&["activationConfig.propertyValue"]));
            let named =
                properties.filter(|(name, _)| matches!(name.as_str(), "destination" | "destinationLookup"));
            named.map(|(_, queue)| queue).chain(values(&["mappedName"])).take(1).collect()
        }
        name => match LISTENERS.iter().find(|it| it.0 == name) {
            Some((_, keys)) => values(keys),
            None => return,
        },
    };
    for queue in &queues {
        let access = Access::new(queue, StoreKind::Queue, Mode::READ, target.place.clone());
        found.add(target.component, Fact::Access(access));
    }
    queues.extend(queues.is_empty().then(String::new));
    queues.iter().for_each(|queue| target.add(found, EntryKind::Listener, "", queue));
}

/// When a method runs: `0 0 2 * * *`, `every 5000 ms` or `hour=2 minute=30`.
fn times(system: &System<'_>, annotation: InFile<'_, Annotation>) -> Vec<String> {
    let unit = annotation.it.value(&["timeUnit"]).map_or("ms".to_owned(), |it| it.word().to_lowercase());
    let (mut times, mut calendar) = (Vec::new(), Vec::new());
    for (key, value) in &annotation.it.values {
        let value = system.text(annotation.with(value));
        match key.trim_start_matches("value.").trim_end_matches("String") {
            "cron" => times.push(value),
            "fixedRate" | "fixedDelay" | "every" => {
                let is_number = value.ends_with(|c: char| c.is_ascii_digit()) || value.ends_with('}');
                times.push(
                    format!("every {value} {}", if is_number { &unit } else { "" }).trim_end().to_owned(),
                );
            }
            key @ ("second" | "minute" | "hour" | "dayOfMonth" | "dayOfWeek" | "month" | "year") => {
                calendar.push(format!("{key}={value}"))
            }
            _ => {}
        }
    }
    // JUnit's `@Timeout` takes a value, and an enterprise bean's takes none.
    let is_limit = annotation.it.is(&["Timeout"]) && !annotation.it.values.is_empty();
    times.extend((!is_limit && (times.is_empty() || !calendar.is_empty())).then(|| calendar.join(" ")));
    times
}

fn read_send(system: &System<'_>, call: InFile<'_, MethodCall>, found: &mut Found) {
    const SENDERS: &[&str] = &[
        "KafkaTemplate",
        "JmsTemplate",
        "JmsMessagingTemplate",
        "RabbitTemplate",
        "AmqpTemplate",
        "StreamBridge",
        "SqsTemplate",
    ];
    let is_sender = call.it.receiver.declared.as_ref().is_some_and(|it| SENDERS.contains(&it.name.last()));
    if let Some(key) =
        call.it.key.as_ref().filter(|_| is_sender && matches!(&*call.it.method, "send" | "convertAndSend"))
    {
        // With a default destination, the first argument is the message.
        let queue = system.text(call.with(key));
        if !queue.is_empty() && !queue.contains("${") {
            let access = Access::new(&queue, StoreKind::Queue, Mode::WRITE, Place::at(call.it.site.line));
            found.add(system.component_at(call.unit, call.it.site), Fact::Access(access));
        }
    }
}

import Foundation
import HereaboutsEngine
import HereaboutsText

/// How well one or more runs did, against the truth. `docs/simulator.md` defines the terms.
package struct Score: Equatable, Sendable {
    /// Stories with an encounter, and how many of those got a good alert.
    package private(set) var encounters = 0
    package private(set) var caught = 0
    /// Alerts on a bike or scooter are counted in `riding` alone.
    package private(set) var alerts = 0
    package private(set) var good = 0
    package private(set) var inVehicle = 0
    package private(set) var riding = 0
    package private(set) var hours = 0.0
    package private(set) var energy = 0.0
    package private(set) var wakeups = 0

    package init() {}

    package init(_ run: Run, against truth: Truth) {
        add(run, against: truth)
    }

    package mutating func add(_ run: Run, against truth: Truth) {
        var told: Set<String> = []
        for (time, alert) in run.alerts {
            let mode = truth.trace.stretch(at: time).mode
            if mode.isRiding { riding += 1 } else { alerts += 1 }
            if mode.isVehicle { inVehicle += 1 }
            guard truth.isGood(alert.key, at: time) else { continue }
            good += 1
            told.insert(alert.key.story)
        }
        let met = Set(truth.passes.filter(\.isEncounter).map(\.key.story))
        encounters += met.count
        caught += met.intersection(told).count
        hours += truth.trace.seconds / 3600
        energy += run.energy
        wakeups += run.usage.wakeups
    }

    package static func + (a: Score, b: Score) -> Score {
        var sum = a
        (sum.encounters, sum.caught) = (a.encounters + b.encounters, a.caught + b.caught)
        (sum.alerts, sum.good) = (a.alerts + b.alerts, a.good + b.good)
        (sum.inVehicle, sum.riding) = (a.inVehicle + b.inVehicle, a.riding + b.riding)
        (sum.hours, sum.energy, sum.wakeups) = (a.hours + b.hours, a.energy + b.energy, a.wakeups + b.wakeups)
        return sum
    }

    // Each is nil where there is nothing to divide by.
    package var recall: Double? { encounters > 0 ? Double(caught) / Double(encounters) : nil }
    package var precision: Double? { alerts > 0 ? Double(good) / Double(alerts) : nil }
    package var inVehicleShare: Double? { alerts > 0 ? Double(inVehicle) / Double(alerts) : nil }
    package var energyPerHour: Double? { hours > 0 ? energy / hours : nil }
    package var wakeupsPerHour: Double? { hours > 0 ? Double(wakeups) / hours : nil }
}

extension Score: JSONConvertible {
    package var json: JSONValue {
        [
            "encounters": encounters, "caught": caught, "alerts": alerts, "good": good, "riding": riding,
            "recall": recall ?? .nan, "precision": precision ?? .nan, "in_vehicle": inVehicleShare ?? .nan,
            "energy_per_hour": energyPerHour ?? .nan, "wakeups_per_hour": wakeupsPerHour ?? .nan,
        ]
    }
}

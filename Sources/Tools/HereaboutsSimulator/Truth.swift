import Foundation
import HereaboutsEngine
import HereaboutsGeo
import HereaboutsModel
import HereaboutsText

/// The places that a trace truly passed, which no strategy sees.
package struct Truth: Sendable {
    package struct Pass: Sendable {
        package var place: Catalog.Index
        package var key: PlaceKey
        /// The times spent inside, by any mode.
        package var spells: [ClosedRange<Date>] = []
        /// The part of them that was surely on foot.
        package var onFoot: ClosedRange<Date>?
        package var secondsOnFoot = 0.0
        /// The mode on first coming inside.
        package var mode: Trace.Mode

        /// Whether a good strategy ought to have alerted.
        package var isEncounter: Bool { secondsOnFoot >= 30 }
    }

    static let stepSeconds = 5.0

    /// In order of first arrival.
    package private(set) var passes: [Pass] = []
    package let trace: Trace
    let catalog: Catalog

    package init(trace: Trace, catalog: Catalog) {
        (self.trace, self.catalog) = (trace, catalog)
        var positions: [Catalog.Index: Int] = [:]
        for offset in stride(from: 0, to: trace.seconds, by: Self.stepSeconds) {
            let time = trace.start + offset
            let stretch = trace.stretch(at: time)
            // A line drawn across a gap, or to a GPS outlier, is not evidence of a walk.
            let isOnFoot = stretch.mode.isOnFoot && stretch.end.since(stretch.start) <= 60 && stretch.speed <= 4
            for match in catalog.nearest(to: stretch.coordinate(at: time), within: 0) {
                let position = positions[match.item] ?? passes.count
                if position == passes.count {
                    positions[match.item] = position
                    passes.append(Pass(place: match.item, key: catalog.key(of: match.item), mode: stretch.mode))
                }
                passes[position].add(time, isOnFoot: isOnFoot)
            }
        }
    }

    /// A good alert comes on foot or still, within 50 m of a place that the path comes within 30 m of in the five
    /// minutes before or after.
    package func isGood(_ key: PlaceKey, at time: Date) -> Bool {
        let stretch = trace.stretch(at: time)
        guard !stretch.mode.isVehicle, !stretch.mode.isRiding,
            let match = catalog.nearest(to: stretch.coordinate(at: time), within: 50).first(where: {
                catalog.key(of: $0.item) == key
            })
        else { return false }
        let area = catalog.area(of: match.item)
        return match.edgeDistance <= 30
            || stride(from: -300, through: 300, by: Self.stepSeconds).contains {
                area.edgeDistance(from: trace.coordinate(at: time + $0)) <= 30
            }
    }
}

extension Truth.Pass {
    fileprivate mutating func add(_ time: Date, isOnFoot: Bool) {
        if let last = spells.last, time.since(last.upperBound) <= 60 {
            spells[spells.count - 1] = last.lowerBound...time
        } else {
            spells.append(time...time)
        }
        guard isOnFoot else { return }
        secondsOnFoot += Truth.stepSeconds
        onFoot = (onFoot?.lowerBound ?? time)...time
    }
}

import Foundation
import HereaboutsText

/// What a sensor file's numbers are in, told from its first rows.
struct SensorUnits {
    private static let leastRate = 12.0
    /// Shorter batches blur no step.
    private static let longestBatchSeconds = 0.15
    private static let noGravity = FieldError(
        "it has no gravity in it, and that is needed to tell up from sideways. In phyphox record \"Acceleration with g\", and from Sensor Logger use TotalAcceleration.csv or AccelerometerUncalibrated.csv"
    )

    /// In one unit of its time.
    let seconds: Double
    /// In one unit of its acceleration.
    let gravities: Double

    /// - Parameter stated: The unit of time that the header names, if any.
    init(_ rows: [SensorLayout.Row], isLinear: Bool, seconds stated: Double?) throws(FieldError) {
        guard !isLinear else { throw Self.noGravity }
        guard rows.count >= 2 else { throw FieldError("it has \(rows.isEmpty ? "no samples" : "only one sample")") }
        let intervals = zip(rows, rows.dropFirst()).map { $1.time - $0.time }
        let forward = intervals.filter { $0 > 0 }.sorted()
        guard !forward.isEmpty, intervals.count(where: { $0 < 0 }) < intervals.count / 3 + 1 else {
            throw FieldError("its times do not go forward. Sort its rows by time")
        }
        // Samples that come in bursts are as quick as their mean, without the gaps.
        let usual = forward.prefix(max(forward.count * 19 / 20, 1))
        let interval = usual.reduce(0, +) / Double(usual.count)
        // A date shows its unit by its size. A count from the start shows it by the rate that it would make.
        let byDate = [1, 1e-3, 1e-6, 1e-9].first {
            (1.3e9..<2.2e9).contains(rows[0].time * $0) && (1e-4...60).contains(interval * $0)
        }
        seconds = byDate ?? stated ?? (interval < 1.5 ? 1 : interval < 1500 ? 1e-3 : interval < 1.5e6 ? 1e-6 : 1e-9)
        let rate = 1 / (interval * seconds)
        guard rate >= Self.leastRate else {
            let isCoarse = forward.count < intervals.count * 9 / 10
            throw FieldError(
                isCoarse
                    ? "its times are too coarse: many samples share each one. Export them to the millisecond"
                    : "its sample rate is too slow: \(String(format: "%.3g", rate)) Hz, and at least 15 are needed")
        }

        // A recorder that stamps samples as each batch arrives spends most of its time between batches.
        let gaps = intervals.filter { [seconds] in $0 * seconds > Self.longestBatchSeconds && $0 * seconds < 10 }
        guard gaps.count < 5 || gaps.reduce(0, +) < 0.7 * forward.reduce(0, +) else {
            throw FieldError(
                "its times are when each batch of samples arrived, and not when they were taken. Export the sensor's own times"
            )
        }

        // Movement averages out over two seconds, and gravity does not.
        let span = min(max(Int(min(2 * rate, 1e6)), 2), rows.count)
        let pulls = stride(from: 0, through: rows.count - span, by: span).map { start in
            let mean = rows[start..<start + span].reduce(SIMD3<Double>.zero) { $0 + $1.value } / Double(span)
            return (mean * mean).sum().squareRoot()
        }.sorted()
        let (pull, sizes) = (pulls[pulls.count / 2], rows.map { ($0.value * $0.value).sum().squareRoot() }.sorted())
        // A runner's hard steps are the most that a file with gravity has beside it.
        guard sizes[sizes.count / 2] < 3.5 * pull,
            let unit = [1, 9.80665, 1000].first(where: { (0.55...1.5).contains(pull / $0) })
        else {
            throw pull < 5
                ? Self.noGravity
                : FieldError("its accelerations are not in g or m/s²: gravity comes to \(String(format: "%.3g", pull))")
        }
        gravities = 1 / unit
    }
}

import Foundation
import HereaboutsModel
import HereaboutsMotion
import HereaboutsTesting
import HereaboutsText

/// What an accelerometer feels on someone who does one thing after another, from noon on.
struct Body {
    var rate = 50.0
    /// About two axes, in radians.
    var turn = SIMD2<Double>.zero
    private(set) var samples: [AccelerometerSample] = []
    private(set) var seconds = 0.0
    private var phase = 0.0
    private var dice = Dice(seed: 7)

    init(rate: Double = 50, turn: SIMD2<Double> = .zero) {
        (self.rate, self.turn) = (rate, turn)
    }

    func rest(_ seconds: Double) -> Body { move(seconds, hertz: 0, bounce: 0) }
    func walk(_ seconds: Double, hertz: Double = 1.8) -> Body { move(seconds, hertz: hertz, bounce: 0.15 * hertz) }
    func run(_ seconds: Double) -> Body { move(seconds, hertz: 2.8, bounce: 1) }

    func gap(_ seconds: Double) -> Body {
        var body = self
        body.seconds += seconds
        return body
    }

    /// Springs bounce unevenly, and brakes and bends push slowly.
    func ride(_ seconds: Double) -> Body {
        var (body, spring, bend) = (self, SIMD2<Double>.zero, 0.0)
        body.fill(seconds) { dice, step in
            spring.y += -90 * spring.x * step - 4 * spring.y * step + dice.uniform(-1...1) * 1.4 * step.squareRoot()
            spring.x += spring.y * step
            bend += (dice.uniform(-1...1) * 0.04 * step.squareRoot()) - 0.2 * bend * step
            return SIMD3(bend, dice.uniform(-0.02...0.02), spring.x + dice.uniform(-0.02...0.02))
        }
        return body
    }

    func csv(header: String = "t,x,y,z", unit: Double = 1, time: (Double) -> String = { String(format: "%.4f", $0) })
        -> String
    {
        header + "\n"
            + samples.map { sample in
                let value = sample.acceleration * unit
                return time(sample.time.since(.noon)) + String(format: ",%.4f,%.4f,%.4f\n", value.x, value.y, value.z)
            }.joined()
    }

    private func move(_ seconds: Double, hertz: Double, bounce: Double) -> Body {
        var (body, phase) = (self, phase)
        body.fill(seconds) { _, step in
            phase += 2 * .pi * hertz * step
            let lift: Double = cos(phase) + 0.3 * cos(2 * phase + 0.5)
            return SIMD3(0.4 * cos(phase + 1.2), 0.3 * cos(phase / 2), lift) * bounce
        }
        body.phase = phase
        return body
    }

    private mutating func fill(_ span: Double, _ feel: (inout Dice, Double) -> SIMD3<Double>) {
        let end = seconds + span
        while seconds < end {
            let step = dice.uniform(0.8...1.2) / rate
            var value = feel(&dice, step) + SIMD3(dice.uniform(-0.002...0.002), dice.uniform(-0.002...0.002), 1)
            value.z = max(value.z, -0.1)
            for (axis, angle) in [(0, turn.x), (1, turn.y)] {
                let (a, b) = (value[axis], value.z)
                (value[axis], value.z) = (a * cos(angle) - b * sin(angle), a * sin(angle) + b * cos(angle))
            }
            samples.append(AccelerometerSample(time: .noon + seconds, x: value.x, y: value.y, z: value.z))
            seconds += step
        }
    }
}

extension AccelerometerMotion {
    convenience init(_ body: Body) {
        self.init()
        add(body.samples)
    }

    /// The activities' names, without repeats.
    var story: [String] {
        get throws {
            try activities(from: .noon, to: .distantFuture).map(\.name).filter { $0 != "moving" }.reduce(into: []) {
                if $0.last != $1 { $0.append($1) }
            }
        }
    }

    var total: Steps { get throws { try steps(from: .noon, to: .distantFuture) } }
}

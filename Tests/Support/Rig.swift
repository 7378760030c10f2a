import Foundation
import HereaboutsEngine
import HereaboutsKit
import HereaboutsModel
import HereaboutsTesting

/// The shipping runtime on a simulated phone.
final class Rig {
    /// What the next launch is given.
    var stories: [Story]
    var settings: Settings
    var source: Source?
    var cacheBytes = 32 << 20
    var willStep: (EngineState) -> Void = { _ in }
    private(set) var steps: [Step] = []
    private(set) weak var runtime: Runtime?
    private let trace: Trace
    private let profile: PhoneProfile
    private let seed: UInt64

    private(set) lazy var phone = SimulatedPhone(trace: trace, profile: profile, seed: seed) { [unowned self] phone in
        let runtime =
            source.map {
                Runtime(sync: phone.makeSync(from: $0, limitBytes: cacheBytes), settings: settings, ports: phone.ports)
            } ?? Runtime(library: Library(stories), settings: settings, ports: phone.ports)
        runtime.observer = { [unowned self] in steps.append($0) }
        runtime.willStep = { [unowned self] engine, _ in willStep(engine.state) }
        self.runtime = runtime
        return runtime
    }

    init(
        _ stories: [Story], _ outing: Outing, policy: Policy = .unlimited, profile: PhoneProfile = .ideal,
        seed: UInt64 = 1
    ) {
        (self.stories, settings, trace, self.profile, self.seed) = (
            stories, Settings(policy: policy), outing.trace, profile, seed
        )
    }

    deinit { phone.switchOff() }

    var alerts: [String] { phone.alerts.map(\.alert.key.story) }
    var effects: [Effect] { steps.flatMap(\.effects) }

    /// Opens the app if this is the start, and runs to some seconds from the start, or to the end.
    @discardableResult
    func run(to seconds: TimeInterval? = nil) -> Rig {
        if phone.now == trace.start { phone.open() }
        phone.run(until: seconds.map { trace.start + $0 })
        return self
    }
}

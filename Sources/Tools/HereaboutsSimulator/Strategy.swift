import HereaboutsEngine
import HereaboutsKit
import HereaboutsTesting

/// A way to catch places: ours, or a baseline in the style of another product.
package enum Strategy: String, CaseIterable, Sendable {
    case hereabouts, here, bubble, polling, gps

    package var summary: String {
        switch self {
        case .hereabouts: "This engine"
        case .here: "The HERE app: the 10 nearest places at each significant change"
        case .bubble: "In the style of Customer.io: the 19 nearest and a fixed 1 km exit region"
        case .polling: "In the style of Radar: the 19 nearest, and awake with a fix every 150 s while moving"
        case .gps: "GPS always on"
        }
    }

    func launch(on phone: SimulatedPhone, _ memory: AppMemory, source: Source?) -> any PhoneApp {
        switch self {
        case .hereabouts:
            let runtime =
                source.map { Runtime(sync: phone.makeSync(from: $0), settings: memory.settings, ports: phone.ports) }
                ?? Runtime(library: memory.library, settings: memory.settings, ports: phone.ports)
            runtime.observer = { memory.log.append($0) }
            return runtime
        case .here: return HereApp(phone, memory)
        case .bubble: return BubbleApp(phone, memory)
        case .polling: return PollingApp(phone, memory)
        case .gps: return GPSApp(phone, memory)
        }
    }
}

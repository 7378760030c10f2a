import Foundation
import HereaboutsFormats
import HereaboutsKit
import HereaboutsModel
import HereaboutsTesting
import HereaboutsText
import Testing

extension AppleTests {
    @MainActor @Suite struct WholeDays {
        /// Holds `days/` and `core-motion/`, as for `make bench`.
        private nonisolated static let folder = ProcessInfo.processInfo.environment["HEREABOUTS_DAYS"].flatMap {
            $0.isEmpty ? nil : $0
        }

        @Test(arguments: [false, true], ["ideal", "typical", "harsh"])
        func anInventedDayGivesTheSameAlertsAsThroughThePorts(usesMonitor: Bool, profile: String) async throws {
            let outing = Outing.fromHome.go(.walk, east: 700).wait(900).go(.car, east: 4000, north: 1500).wait(40, .car)
                .go(.car, east: 4000, north: 4000).go(.walk, east: 3300, north: 4200).wait(4 * 3600)
                .go(.bike, east: 1500, north: 2500).go(.run, east: 600, north: 2000).go(.bus, east: 0, north: 600)
                .go(.walk).wait(3600)
            let count = try await compare(
                outing.trace, profile: try #require(PhoneProfile.all.first { $0.name == profile }),
                usesMonitor: usesMonitor)
            #expect(count >= 3)
        }

        @Test(arguments: [false, true]) func soDoesOneOnWhichTheAppIsKilledAgainAndAgain(usesMonitor: Bool) async throws
        {
            let trace = Outing.fromHome.go(.walk, east: 2500).go(.car, east: 6000).go(.walk, east: 6000, north: 900)
                .trace
            #expect(try await compare(trace, usesMonitor: usesMonitor, killRate: 0.03) >= 3)
        }

        @Test(.enabled(if: folder != nil), arguments: [false, true])
        func soDoRecordedDays(usesMonitor: Bool) async throws {
            let folder = try #require(Self.folder)
            var counts: [Int] = []
            for name in try FileManager.default.contentsOfDirectory(atPath: folder + "/days").sorted()
            where name.hasSuffix(".csv") {
                let trace = try TraceFile(TextFile(path: "\(folder)/days/\(name)")).trace
                let activities = try MotionFile.activities(in: TextFile(path: "\(folder)/core-motion/\(name)"))
                counts.append(try await compare(trace, activities, usesMonitor: usesMonitor))
            }
            print(
                "\(counts.count) recorded days gave \(counts.reduce(0, +)) alerts through the adapters, with CLMonitor \(usesMonitor)"
            )
            #expect(counts.reduce(0, +) > 0)
        }

        /// Returns the number of alerts.
        private func compare(
            _ trace: Trace, _ activities: [MotionActivity]? = nil, profile: PhoneProfile = .typical, usesMonitor: Bool,
            killRate: Double = 0
        ) async throws -> Int {
            var dice = Dice(seed: 7)
            let stories = (0..<300).map { number in
                let center = dice.near(trace.points[dice.pick(0...trace.points.count - 1)].coordinate, within: 1200)
                return Story(
                    id: "s\(number)", title: "t", places: [Place(id: "p", area: Area(GeoCircle(center: center)))])
            }
            let plain = SimulatedPhone(trace: trace, activities: activities, profile: profile, seed: 1) {
                Runtime(library: Library(stories), settings: Settings(policy: .unlimited), ports: $0.ports)
            }
            let system = try FakeSystem(.stories(stories), on: trace, activities: activities, profile: profile)
            system.configuration.usesCLMonitor = usesMonitor
            for phone in [plain, system.phone] {
                (phone.killRate, phone.monitor.reportsInitialState) = (killRate, usesMonitor)
            }
            plain.open()
            plain.run()
            plain.switchOff()
            await system.run()
            #expect(system.alerts == plain.alerts.map(\.alert.key.story))
            #expect(system.notifications.shown.map(\.time) == plain.alerts.map(\.time))
            #expect(system.phone.usage == plain.usage)
            return plain.alerts.count
        }
    }
}

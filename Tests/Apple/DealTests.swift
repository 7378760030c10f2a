import HereaboutsKit
import HereaboutsModel
import HereaboutsTesting
import HereaboutsWire
import Testing
import UserNotifications

extension AppleTests {
    @MainActor @Suite struct Deals {
        private func makeSystem(_ stories: [Story]) throws -> FakeSystem {
            let system = try FakeSystem(stories, Outing.fromHome.wait(1800))
            system.configuration.deals = DealOptions(environment: .sandbox)
            system.setUp = {
                ($0.preferences.deals.wantsDeals, UNUserNotificationCenter.current().delegate) = (
                    true, $0.notificationDelegate
                )
            }
            return system
        }

        private func userInfo(_ content: DealPush.Content) throws -> [AnyHashable: Any] {
            try JSONSerialization.jsonObject(with: Data(DealPush(content, expires: .noon + 900).payload))
                as? [String: Any] ?? [:]
        }

        @Test func aScheduledDealIsLeftWithTheSystemAndSurvivesAKill() async throws {
            let system = try makeSystem([.at(0) { ($0.kind, $0.schedule.start) = (.deal(.freshFix), .noon + 1200) }])
            await system.run(to: 1100)
            await system.drive { $0.kill() }
            #expect(system.alerts == [])
            await system.run(to: 1300)
            await system.drive { $0.open() }
            await system.run()
            #expect(try system.alerts == ["a"] && system.sdk.history.map(\.time) == [.noon + 1200])
        }

        @Test func aPushIsAnsweredOnlyIfItIsOursAndAVisibleOneOpensItsDeal() async throws {
            let system = try makeSystem([.at(5000)])
            await system.run(to: 10)
            let deal = Story.at(0, id: "soup") { $0.kind = .deal(.presence) }
            let payloads = [
                ["other": 1], ["hereabouts": Date()], try userInfo(.wake(usesCachedFix: false, recalled: [])),
                try userInfo(.alert(deal, sent: .noon)),
            ]
            var results: [UInt?] = []
            for payload in payloads {
                results.append(try await system.waiting { await $0.handlePush(payload)?.rawValue })
            }
            #expect(results == [nil, 2, 1, 0], "not ours, failed, no data and new data")

            var opened: [String] = []
            try system.sdk.onOpen = { opened.append($0.title) }
            let content = UNMutableNotificationContent()
            content.userInfo = payloads[3]
            await system.respond(
                to: UNNotificationRequest(identifier: DealPush.collapseID(for: deal.id), content: content, trigger: nil)
            )
            #expect(try opened == ["Story soup"] && system.sdk.history.count == 1)
        }
    }
}

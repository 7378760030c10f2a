import Foundation
import HereaboutsAccounts
import HereaboutsModel
import HereaboutsPush
import HereaboutsSite
import HereaboutsStories
import HereaboutsText
import HereaboutsWire

/// Shows a deal on one phone before it is posted. The phone's holder names it by the install id that the app shows.
package struct TestPusher {
    /// A test counts towards none of the phone's caps, so each account may send only this many in a quarter of an hour.
    private static let mostTests = 10
    private static let lifetimeSeconds = 5 * Seconds.perMinute

    private let site: Site
    private let senders: PushSenders

    package init(site: Site, senders: PushSenders) {
        self.site = site
        self.senders = senders
    }

    /// Sends the push, and waits for APNs's answer.
    package func send(_ deal: Story, toInstall installID: String, byAccount accountID: String) throws -> PushOutcome {
        let now = site.now()
        let install = try site.database.write { connection in
            try AttemptLimiter(connection).countUse(of: "test by " + accountID, upTo: Self.mostTests, at: now)
            return try connection.installs.install(id: installID)
        }
        guard let install, let token = install.token else {
            throw FieldError("no phone that takes deals has this id", field: "install")
        }
        guard let sender = senders[install.environment] else { throw DealError.noPushKey(install.environment) }

        var story = deal
        story.title = "Test: " + deal.title
        story.kind = .story
        let expires = now + Self.lifetimeSeconds
        let message = Push.Message(
            payload: DealPush(.alert(story, sent: now), expires: expires).payload, isSilent: false, expires: expires,
            collapseID: "hereabouts.test")
        let answers = sender.send([Push(token: token, message: message)]) { true }
        return answers.first ?? .unsent
    }
}

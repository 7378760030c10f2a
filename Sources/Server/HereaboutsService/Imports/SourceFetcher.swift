import Foundation
import HereaboutsFetch
import HereaboutsText
import Synchronization

/// Fetches from a feed or a site that is being imported, and tries again after a failure that may pass.
package final class SourceFetcher: Sendable {
    private static let mostTries = 4
    /// An import holds up the others while it waits, so it gives up on a site that asks for more.
    private static let longestWaitSeconds = 120.0

    private let fetcher: Fetcher
    private let unmetWait = Mutex<TimeInterval?>(nil)

    /// How long the site asked to be left alone, if a fetch gave up on it.
    var requestedWaitSeconds: TimeInterval? { unmetWait.withLock { $0 } }

    /// - Parameter contact: Where the site's operator can learn who is asking.
    package init(allowsPrivateAddresses: Bool, contact: String = "") {
        var fetcher = Fetcher()
        fetcher.allowsPrivateAddresses = allowsPrivateAddresses
        if !contact.isEmpty { fetcher.userAgent += " (+\(contact.filter { $0.isASCII && $0 != ")" }))" }
        self.fetcher = fetcher
    }

    convenience init(_ settings: SiteSettings) {
        let contact = settings.address.isEmpty ? settings.geocoderContact : settings.address
        self.init(allowsPrivateAddresses: settings.allowsPrivateFetches, contact: contact)
    }

    func body(of url: URL) throws(InputError) -> Data {
        let answer = try answer(from: url, named: url)
        guard answer.status == 200 else { throw Self.refusal(answer, from: url) }
        return answer.body
    }

    /// The last answer, whatever its status.
    ///
    /// - Parameter name: For messages.
    func answer(from url: URL, named name: URL) throws(InputError) -> Fetcher.Answer {
        var tries = 0
        while true {
            tries += 1
            var wait = pow(2, Double(tries - 1))
            do {
                let answer = try fetcher.fetch(url, keeping: ["x-wp-total", "x-wp-totalpages", "retry-after"])
                wait = max(answer.retryAfter ?? 0, wait)
                let mayPass = answer.status == 429 || answer.status >= 500
                guard mayPass else { return answer }
                guard tries < Self.mostTries, wait <= Self.longestWaitSeconds else {
                    unmetWait.withLock { $0 = answer.retryAfter }
                    return answer
                }
            } catch {
                // A time-out has taken a minute already, so it gets one more try.
                guard error.isTransient, tries == 1 else {
                    throw InputError(file: name.absoluteString, "it could not be fetched: \(error)")
                }
            }
            Thread.sleep(forTimeInterval: wait)
        }
    }

    /// With the site's own words, if it gives any as WordPress does.
    static func refusal(_ answer: Fetcher.Answer, from name: URL) -> InputError {
        let words = answer.body.json?["message"]?.text.map { ": \"\($0.prefix(300).printable)\"" } ?? ""
        let wait = answer.retryAfter.map { $0 > 0 ? ". It asks to be left alone for \(Int($0)) s" : "" } ?? ""
        return InputError(file: name.absoluteString, "it answered with the status \(answer.status)\(words)\(wait)")
    }
}

import Foundation
import HereaboutsKit

// The simulated phone's network. Its `network` closure gives the replies, and this file gives them their time and cost.
extension SimulatedPhone: NetworkPort {
    private static let requestSeconds = 1
    /// The radio stays on for this long after it is woken, and further requests in that time cost nothing.
    private static let radioOnSeconds = 10

    /// The reply reaches the app only while it is awake.
    package func get(_ download: Download, completion: @escaping (Download.Reply?) -> Void) {
        downloads.append((time: now, download: download))
        let reply = network(download)
        if download.url.isFileURL {
            // A bundled file takes no time, and needs no radio.
            queueReply(afterSeconds: 0) { completion(reply) }
        } else {
            request { completion(reply) }
        }
    }

    /// Charges the app for a network request, and calls the completion a second later.
    package func request(then completion: @escaping () -> Void) {
        if !isRadioOn {
            usage.requests += 1
            radioWakeSecond = second
        }
        queueReply(afterSeconds: Self.requestSeconds, completion)
    }

    /// Makes a downloader of stories that uses this phone's network, cache, time zone and seeded randomness.
    package func makeSync(from source: Source, limitBytes: Int = PlaceSync.defaultCacheBytes) -> PlaceSync {
        PlaceSync(
            source: source, network: self, cache: cache, limitBytes: limitBytes, timeZone: timeZone,
            jitter: { [unowned self] in appDice.uniform() })
    }

    private var isRadioOn: Bool {
        guard let radioWakeSecond else { return false }
        return second - radioWakeSecond <= Self.radioOnSeconds
    }
}

extension Downloader {
    /// Sends a real request and blocks until its reply is in, since simulated time must not pass meanwhile. Use it as a
    /// simulated phone's `network`, to reach a real server.
    package func reply(to download: Download) -> Download.Reply? {
        let finished = DispatchSemaphore(value: 0)
        // The semaphore puts the write before the read.
        nonisolated(unsafe) var result: Download.Reply?
        get(download) { reply in
            result = reply
            finished.signal()
        }
        finished.wait()
        return result
    }
}

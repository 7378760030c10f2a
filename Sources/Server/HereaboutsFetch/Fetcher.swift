import CCurl
import Foundation
import HereaboutsModel
import HereaboutsText

/// Why a fetch gave no whole answer.
package struct FetchError: Error, CustomStringConvertible {
    package let description: String
    /// Whether the same request may well work a moment later.
    package var isPassing = false
}

/// Fetches from another server within limits. It is libcurl and not URLSession, which cannot say what address it is about
/// to connect to: a name that is checked beforehand can resolve to a private address a moment later.
package struct Fetcher: Sendable {
    package struct Answer: Sendable {
        package let status: Int
        package let body: Data
        /// Those that were asked for, by lower-case name.
        package let headers: [String: String]

        /// How long the server asks to be left alone, in seconds or until a date. The header must have been asked for.
        package var retryAfter: TimeInterval? {
            guard let text = headers["retry-after"] else { return nil }
            let seconds =
                UInt32(text).map(Double.init)
                ?? (try? TimestampParser().parse(text))?.date(in: .gmt).timeIntervalSinceNow
            return seconds.map { min(max($0, 0), 86_400) }
        }
    }

    private final class Transfer {
        /// The transfer that a C callback's context points to.
        static func behind(_ context: UnsafeMutableRawPointer?) -> Transfer? {
            context.map { Unmanaged<Transfer>.fromOpaque($0).takeUnretainedValue() }
        }

        let fetcher: Fetcher
        var body = Data()
        var refusal: String?

        init(_ fetcher: Fetcher) {
            self.fetcher = fetcher
        }
    }

    private static let isReady = curl_global_init(3) == CURLE_OK
    private static let mostRedirects = 5

    /// After any unpacking.
    package var largestBytes = 32 << 20
    package var seconds = 60.0
    package var allowsPrivateAddresses = false
    package var userAgent = "Hereabouts/\(Release.version)"
    /// Such as "Accept: text/plain". A request that has any follows no redirect, since they may be secrets.
    package var headerLines: [String] = []

    package init() {}

    /// Waits for the answer. No proxy is used, since the address that it connected to could not be checked.
    package func fetch(_ url: URL, posting form: (type: String, body: Data)? = nil, keeping names: [String] = [])
        throws(FetchError) -> Answer
    {
        guard Self.isReady, let curl = curl_easy_init() else { throw FetchError(description: "libcurl did not start") }
        let lines = headerLines.map(\.printable) + (form.map { ["Content-Type: \($0.type)"] } ?? [])
        let (transfer, headers) = (Transfer(self), lines.reduce(nil) { curl_slist_append($0, $1) })
        defer {
            curl_easy_cleanup(curl)
            curl_slist_free_all(headers)
            withExtendedLifetime(transfer) {}
        }
        let texts = [
            (CURLOPT_URL, url.absoluteString), (CURLOPT_PROTOCOLS_STR, "http,https"),
            (CURLOPT_REDIR_PROTOCOLS_STR, "http,https"),
            (CURLOPT_PROXY, ""), (CURLOPT_ACCEPT_ENCODING, ""), (CURLOPT_USERAGENT, userAgent),
        ]
        let numbers = [
            (CURLOPT_FOLLOWLOCATION, headerLines.isEmpty ? 1 : 0), (CURLOPT_MAXREDIRS, Self.mostRedirects),
            (CURLOPT_TIMEOUT_MS, Int(seconds * 1000)),
            (CURLOPT_CONNECTTIMEOUT, 15), (CURLOPT_NOSIGNAL, 1), (CURLOPT_MAXFILESIZE, largestBytes),
        ]
        guard texts.allSatisfy({ hereabouts_set_text(curl, $0, $1) == CURLE_OK }),
            numbers.allSatisfy({ hereabouts_set_number(curl, $0, $1) == CURLE_OK })
        else { throw FetchError(description: "libcurl is too old, or the address is too long") }
        hereabouts_set_pointer(curl, CURLOPT_HTTPHEADER, headers)
        if let form {
            hereabouts_set_number(curl, CURLOPT_POSTFIELDSIZE, form.body.count)
            _ = form.body.withUnsafeBytes { hereabouts_set_pointer(curl, CURLOPT_COPYPOSTFIELDS, $0.baseAddress) }
        }
        Self.setCallbacks(of: curl, for: transfer)
        let code = curl_easy_perform(curl)
        guard code == CURLE_OK else {
            let isPassing = [CURLE_OPERATION_TIMEDOUT, CURLE_RECV_ERROR, CURLE_GOT_NOTHING, CURLE_PARTIAL_FILE]
                .contains(code)
            throw FetchError(description: transfer.refusal ?? cause(of: code), isPassing: isPassing)
        }
        let kept = names.compactMap { name in hereabouts_header(curl, name).map { (name, String(cString: $0)) } }
        return Answer(status: hereabouts_status(curl), body: transfer.body, headers: Dictionary(kept) { $1 })
    }

    /// Whether an IPv4 or IPv6 address is one of the internet's.
    package static func isPublic(_ address: [UInt8]) -> Bool {
        guard address.count == 4 else {
            // These two carry an IPv4 address: mapped, and NAT64.
            let carriers: [[UInt8]] = [
                [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 255, 255], [0, 0x64, 255, 0x9B, 0, 0, 0, 0, 0, 0, 0, 0],
            ]
            if carriers.contains(where: address.starts(with:)) {
                return address.count == 16 && isPublic(Array(address.suffix(4)))
            }
            // Global unicast, less 6to4, Teredo and documentation.
            let reserved: [[UInt8]] = [[0x20, 2], [0x20, 1, 0, 0], [0x20, 1, 0x0D, 0xB8]]
            return address.count == 16 && address[0] & 0xE0 == 0x20 && !reserved.contains(where: address.starts(with:))
        }
        return switch (address[0], address[1], address[2]) {
        case (0, _, _), (10, _, _), (127, _, _), (224..., _, _), (100, 64...127, _), (169, 254, _), (172, 16...31, _),
            (192, 168, _),
            (192, 0, 0), (192, 0, 2), (198, 18...19, _), (198, 51, 100), (203, 0, 113):
            false
        default: true
        }
    }

    private var tooLarge: String { "the answer is larger than the limit of \(max(largestBytes >> 20, 1)) MB" }

    private func cause(of code: CURLcode) -> String {
        switch code {
        case CURLE_FILESIZE_EXCEEDED: tooLarge
        case CURLE_OPERATION_TIMEDOUT: "no connection came within 15 s, or no whole answer within \(Int(seconds)) s"
        case CURLE_TOO_MANY_REDIRECTS: "it redirects more than \(Self.mostRedirects) times"
        case CURLE_UNSUPPORTED_PROTOCOL: "it leads to an address that is not http or https"
        default: String(cString: curl_easy_strerror(code))
        }
    }

    private static func setCallbacks(of curl: UnsafeMutableRawPointer, for transfer: Transfer) {
        hereabouts_set_callbacks(
            curl, Unmanaged.passUnretained(transfer).toOpaque(),
            { bytes, _, count, context in
                guard let transfer = Transfer.behind(context) else { return 0 }
                guard transfer.body.count + count <= transfer.fetcher.largestBytes else {
                    transfer.refusal = transfer.fetcher.tooLarge
                    return 0
                }
                transfer.body.append(contentsOf: UnsafeRawBufferPointer(start: bytes, count: count))
                return count
            },
            { context, _, target in
                guard let transfer = Transfer.behind(context), let target,
                    let offset = MemoryLayout<curl_sockaddr>.offset(of: \.addr)
                else { return -1 }
                let raw = UnsafeRawBufferPointer(
                    start: UnsafeRawPointer(target) + offset, count: Int(target.pointee.addrlen))
                let address =
                    target.pointee.family == AF_INET ? raw.dropFirst(4).prefix(4) : raw.dropFirst(8).prefix(16)
                guard transfer.fetcher.allowsPrivateAddresses || Fetcher.isPublic(Array(address)) else {
                    transfer.refusal = "it is a private address. An admin can allow those in the settings"
                    return -1
                }
                return socket(target.pointee.family, target.pointee.socktype, target.pointee.protocol)
            })
    }
}

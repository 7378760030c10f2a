import Foundation

#if canImport(FoundationNetworking)
    import FoundationNetworking
#endif

/// Makes downloads with URLSession, with no cookies, and reads `file:` addresses from the disk.
package final class Downloader: NSObject, URLSessionDataDelegate, @unchecked Sendable {
    package typealias Completion = @Sendable (Download.Reply?) -> Void

    package static let shared = Downloader()
    /// A wake-up lasts about 25 seconds.
    private static let longestSeconds = 20.0

    private let lock = NSLock()
    private var pending: [Int: (body: Data, completion: Completion)] = [:]
    private var session: URLSession?

    private override init() {
        super.init()
        let configuration = URLSessionConfiguration.ephemeral
        (configuration.httpCookieStorage, configuration.httpShouldSetCookies, configuration.urlCache) = (
            nil, false, nil
        )
        (configuration.timeoutIntervalForRequest, configuration.timeoutIntervalForResource) = (15, Self.longestSeconds)
        session = URLSession(configuration: configuration, delegate: self, delegateQueue: nil)
    }

    /// Completes on any thread, with nil if no whole reply came.
    package func get(_ download: Download, completion: @escaping Completion) {
        guard !download.url.isFileURL else { return completion(Self.read(download.url)) }
        var request = URLRequest(url: download.url)
        // The system's own values name the app, the system's version and the reader's languages.
        request.allHTTPHeaderFields = ["User-Agent": "Hereabouts", "Accept-Language": "*"]
        request.setValue(download.etag, forHTTPHeaderField: "If-None-Match")
        request.setValue(download.secret.map { "Bearer " + $0 }, forHTTPHeaderField: "Authorization")
        (request.httpMethod, request.httpBody) = (download.method, download.body)
        if download.body != nil {
            request.setValue("application/json", forHTTPHeaderField: "Content-Type")
        }
        guard let task = session?.dataTask(with: request) else { return completion(nil) }
        lock.withLock { pending[task.taskIdentifier] = (Data(), completion) }
        task.resume()
        #if canImport(FoundationNetworking)
            // This URLSession ignores the timeout for a whole resource.
            DispatchQueue.global().asyncAfter(deadline: .now() + Self.longestSeconds) { [weak task] in task?.cancel() }
        #endif
    }

    package func urlSession(_ session: URLSession, dataTask: URLSessionDataTask, didReceive data: Data) {
        let size = lock.withLock {
            pending[dataTask.taskIdentifier]?.body.append(data)
            return pending[dataTask.taskIdentifier]?.body.count ?? 0
        }
        if size > Download.largestBytes { dataTask.cancel() }
    }

    package func urlSession(_ session: URLSession, task: URLSessionTask, didCompleteWithError error: (any Error)?) {
        guard let (body, completion) = lock.withLock({ pending.removeValue(forKey: task.taskIdentifier) }) else {
            return
        }
        guard error == nil, body.count <= Download.largestBytes, let response = task.response as? HTTPURLResponse else {
            return completion(nil)
        }
        completion(
            Download.Reply(status: response.statusCode, etag: response.value(forHTTPHeaderField: "ETag"), body: body))
    }

    private static func read(_ file: URL) -> Download.Reply? {
        guard FileManager.default.fileExists(atPath: file.path) else { return Download.Reply(status: 404) }
        let body = try? FileHandle(forReadingFrom: file).read(upToCount: Download.largestBytes + 1)
        return body.flatMap { $0.count <= Download.largestBytes ? Download.Reply(status: 200, body: $0) : nil }
    }
}

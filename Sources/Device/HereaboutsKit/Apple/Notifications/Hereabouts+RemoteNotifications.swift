#if IOS_FRAMEWORKS
    import HereaboutsText
    import HereaboutsWire
    import UIKit

    // Translates a push from UIKit's types. `PushHandler` does the work.
    extension Hereabouts {
        /// Acts on a push if it is one of ours. Call it from `application(_:didReceiveRemoteNotification:)`.
        ///
        /// - Returns: What to tell iOS, within 24 seconds. Nil, at once, if the push is not ours.
        public func handlePush(_ userInfo: [AnyHashable: Any]) async -> UIBackgroundFetchResult? {
            let payload = JSONValue(pushUserInfo: userInfo)
            return await withCheckedContinuation { continuation in
                let isHandled = handlePush(payload) { result in continuation.resume(returning: result.fetchResult) }
                if !isHandled {
                    continuation.resume(returning: nil)
                }
            }
        }
    }

    extension PushResult {
        fileprivate var fetchResult: UIBackgroundFetchResult {
            switch self {
            case .newData: .newData
            case .noData: .noData
            case .failed: .failed
            }
        }
    }

    extension JSONValue {
        /// Converts the two members of a push that the SDK reads: its own, and Apple's `aps`.
        ///
        /// A push without the SDK's member gives an empty object. One that cannot be converted gives an object whose
        /// member is `false`, so that it still counts as the SDK's, and is then refused as malformed.
        init(pushUserInfo userInfo: [AnyHashable: Any]) {
            guard let sdkMember = userInfo[DealPush.key] else {
                self = [:]
                return
            }
            let members: [String: Any] = [DealPush.key: sdkMember, "aps": userInfo["aps"] ?? [String: Any]()]
            let malformed: JSONValue = [DealPush.key: false]
            self = Self.converting(members) ?? malformed
        }

        private static func converting(_ object: [String: Any]) -> JSONValue? {
            // For an invalid object, `JSONSerialization` raises an exception that Swift cannot catch.
            guard JSONSerialization.isValidJSONObject(object) else { return nil }
            guard let data = try? JSONSerialization.data(withJSONObject: object) else { return nil }
            return try? JSONValue(data)
        }
    }
#endif

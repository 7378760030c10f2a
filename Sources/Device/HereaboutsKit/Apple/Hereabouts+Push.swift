#if IOS_FRAMEWORKS
    import HereaboutsText
    import HereaboutsWire
    import UIKit

    extension Hereabouts {
        /// Acts on a push if it is one of ours. Call it from `application(_:didReceiveRemoteNotification:)`.
        ///
        /// - Returns: What to tell iOS, within 24 seconds. Nil, at once, if the push is not ours.
        public func handlePush(_ userInfo: [AnyHashable: Any]) async -> UIBackgroundFetchResult? {
            let payload = JSONValue(userInfo: userInfo)
            return await withCheckedContinuation { done in
                let isOurs = handlePush(payload) {
                    done.resume(returning: $0 == .newData ? .newData : $0 == .noData ? .noData : .failed)
                }
                if !isOurs { done.resume(returning: nil) }
            }
        }
    }

    extension JSONValue {
        /// Ours but unreadable if it is not JSON, since `JSONSerialization` raises an exception for that.
        init(userInfo: [AnyHashable: Any]) {
            guard let own = userInfo[DealPush.key] else {
                self = [:]
                return
            }
            let wanted: [String: Any] = [DealPush.key: own, "aps": userInfo["aps"] ?? [String: Any]()]
            let data =
                JSONSerialization.isValidJSONObject(wanted) ? try? JSONSerialization.data(withJSONObject: wanted) : nil
            self = data.flatMap { try? JSONValue($0) } ?? [DealPush.key: false]
        }
    }
#endif

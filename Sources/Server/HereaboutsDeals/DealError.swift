/// Why a deal could not be posted, tried or stopped, or a phone could not register. The description is for the caller.
package enum DealError: Error, CustomStringConvertible {
    case dealNotFound
    /// The shop has posted as many deals in 24 hours as it may.
    case quotaUsed(dailyDeals: Int)
    /// The server has no APNs key for the environment of the phone that a test push is for.
    case noPushKey(PushEnvironment)
    /// The server has no APNs key at all, so an install would be of no use.
    case installsNotTaken
    case wrongInstallSecret
    case tooManyNewInstalls(dailyLimit: Int)

    package var description: String {
        switch self {
        case .dealNotFound: "there is no such deal"
        case .quotaUsed(let dailyDeals): "this shop has used its quota of \(dailyDeals) in 24 hours"
        case .noPushKey(.production): "the server has no APNs key for production"
        case .noPushKey(.sandbox): "the server has no APNs key for the sandbox"
        case .installsNotTaken: "this server has no APNs key, and so takes no installs"
        case .wrongInstallSecret: "this install has another secret"
        case .tooManyNewInstalls(let limit): "one client may register \(limit) new installs a day"
        }
    }
}

import HereaboutsModel

/// Something that iOS asks the reader about. These are the four that alerts need, in a good order to ask in,
/// and no later release will add another.
public enum Permission: CaseIterable, Sendable {
    /// Location while the app is in use. It gives nearby stories, and alerts while the app is open.
    case location
    /// Notifications. Without them, stories are told only while the app is open.
    case notifications
    /// Motion & Fitness. Without it, travel is judged from speed alone: alerts are fewer and later, and more of them
    /// come in slow traffic.
    case motion
    /// Location "Always", which gives alerts while the app is closed. iOS shows this prompt only once.
    case backgroundLocation
}

extension Hereabouts {
    /// Where a permission stands. It never prompts.
    public func authorization(for permission: Permission) async -> Authorization {
        let authorization = await platform.authorization(for: permission)
        // "Allow Once" has lapsed, and iOS ignored whatever was asked under it.
        if permission == .location, authorization == .notAsked {
            notebook.edit { $0.hasAskedForBackgroundLocation = false }
        }
        guard permission == .backgroundLocation, authorization == .notAsked else { return authorization }
        let wasRefused =
            notebook.contents.hasAskedForBackgroundLocation && platform.location.locationAccess == .whenInUse
        return wasRefused ? .denied : .notAsked
    }

    /// Shows iOS's prompt, if it has not been answered before, and waits for the answer.
    ///
    /// Ask for one at a time, after saying what it is for. ``Permission/backgroundLocation`` asks for
    /// ``Permission/location`` first if it must, since asking for it directly gets a grant that iOS may not honour.
    @discardableResult
    public func request(_ permission: Permission) async -> Authorization {
        _ = await authorization(for: .location)
        if permission == .backgroundLocation {
            await platform.request(.location)
            if platform.location.locationAccess == .whenInUse,
                await platform.authorization(for: permission) == .notAsked
            {
                notebook.edit { $0.hasAskedForBackgroundLocation = true }
            }
        }
        await platform.request(permission)
        reconsider()
        return await authorization(for: permission)
    }
}

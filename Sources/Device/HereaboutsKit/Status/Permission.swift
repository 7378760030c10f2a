import HereaboutsModel

/// Something that iOS asks the reader about. These are the four that alerts need, in a good order to ask in, and no
/// later release will add another.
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
    /// Returns where a permission stands. This never prompts.
    public func authorization(for permission: Permission) async -> Authorization {
        let authorization = await platform.authorization(for: permission)
        guard authorization == .notAsked else { return authorization }

        switch permission {
        case .location:
            // If location was ever granted, it was by "Allow Once", which has lapsed. iOS ignores a request for
            // "Always" that is made under that, so the request can be made again.
            notebook.edit { $0.hasAskedForBackgroundLocation = false }
            return .notAsked
        case .backgroundLocation:
            // iOS reports "While Using" both before the prompt for "Always" and after the reader has declined it.
            let wasDeclined =
                notebook.contents.hasAskedForBackgroundLocation && platform.location.locationAccess == .whenInUse
            return wasDeclined ? .denied : .notAsked
        case .notifications, .motion:
            return .notAsked
        }
    }

    /// Shows iOS's prompt, if it has not been answered before, and waits for the answer.
    ///
    /// Ask for one at a time, after saying what it is for. ``Permission/backgroundLocation`` asks for
    /// ``Permission/location`` first if it must, since asking for it directly gets a grant that iOS may not honour.
    @discardableResult
    public func request(_ permission: Permission) async -> Authorization {
        // Checking location first notices an "Allow Once" that has lapsed, before a new grant hides it.
        _ = await authorization(for: .location)
        if permission == .backgroundLocation {
            await prepareToRequestBackgroundLocation()
        }
        await platform.request(permission)
        conditionsMayHaveChanged()
        return await authorization(for: permission)
    }

    /// Asks for "While Using", which must come first, and notes that the one prompt for "Always" is about to be used.
    private func prepareToRequestBackgroundLocation() async {
        await platform.request(.location)
        guard platform.location.locationAccess == .whenInUse else { return }
        guard await platform.authorization(for: .backgroundLocation) == .notAsked else { return }
        notebook.edit { $0.hasAskedForBackgroundLocation = true }
    }
}

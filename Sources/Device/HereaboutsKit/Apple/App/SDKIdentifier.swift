#if IOS_FRAMEWORKS
    extension String {
        /// Whether this identifies one of the SDK's regions or notifications, which all start with `hereabouts.`. The
        /// rest belong to the app, and the adapters leave them alone.
        var isSDKIdentifier: Bool { hasPrefix(Region.idPrefix) }
    }
#endif

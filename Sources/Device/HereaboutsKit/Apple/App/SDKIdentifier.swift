// `IOS_FRAMEWORKS` is set on iOS, and on Linux, where stand-ins for Apple's frameworks let this code be tested.
#if IOS_FRAMEWORKS
    extension String {
        /// Whether this identifies one of the SDK's geofences (regions) or notifications. The identifiers of both start
        /// with `Region.idPrefix`, which is `hereabouts.`. Any other belongs to the app that uses the SDK, and is left
        /// alone.
        var isSDKIdentifier: Bool { hasPrefix(Region.idPrefix) }
    }
#endif

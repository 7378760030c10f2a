#if IOS_FRAMEWORKS
    import Foundation

    // The initialisers that run the SDK on iOS. An app's tests get their instance from `TestPhone`.
    extension Hereabouts {
        /// Creates an instance, which does nothing until ``start()``.
        public convenience init(_ configuration: Configuration) {
            self.init(configuration, in: .current)
        }

        /// Creates an instance with the default configuration.
        public convenience init(places: PlaceSource) {
            self.init(Configuration(places: places))
        }

        /// Creates an instance that uses the iOS adapters, with the folders, clock and network of a given host.
        package convenience init(_ configuration: Configuration, in host: AppHost) {
            self.init(configuration, on: ApplePlatform(host: host, configuration: configuration))
        }
    }
#endif

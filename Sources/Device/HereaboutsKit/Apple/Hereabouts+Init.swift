#if IOS_FRAMEWORKS
    import CoreLocation
    import Foundation

    extension Hereabouts {
        /// Creates an instance, which does nothing until ``start()``.
        public convenience init(_ configuration: Configuration) {
            self.init(configuration, in: .current)
        }

        /// Creates an instance with the default configuration.
        public convenience init(places: PlaceSource) {
            self.init(Configuration(places: places))
        }

        package convenience init(_ configuration: Configuration, in host: AppHost) {
            self.init(configuration, on: ApplePlatform(host, configuration))
        }
    }
#endif

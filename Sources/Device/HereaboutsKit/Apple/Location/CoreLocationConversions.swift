// `IOS_FRAMEWORKS` is set on iOS, and on Linux, where stand-ins for Apple's frameworks let this code be tested.
#if IOS_FRAMEWORKS
    import CoreLocation
    import Foundation
    import HereaboutsModel

    // Conversions between Core Location's types and the SDK's own.

    extension CLLocationCoordinate2D {
        init(_ coordinate: Coordinate) {
            self.init(latitude: coordinate.latitude, longitude: coordinate.longitude)
        }
    }

    extension CLCircularRegion {
        /// - Parameter reportsEntry: True for a region that reports only entries, and false for one that reports only
        ///   exits.
        convenience init(_ circle: GeoCircle, identifier: String, reportsEntry: Bool) {
            self.init(
                center: CLLocationCoordinate2D(circle.center), radius: circle.radiusMeters, identifier: identifier)
            notifyOnEntry = reportsEntry
            notifyOnExit = !reportsEntry
        }
    }

    extension Fix {
        /// Copies a location into a `Fix`, the SDK's own type for a location reading, without checking it. An invalid
        /// location, such as one with a negative accuracy, makes an invalid fix, which the SDK later ignores.
        init(_ location: CLLocation) {
            let coordinate = Coordinate(
                latitude: location.coordinate.latitude, longitude: location.coordinate.longitude)
            // Core Location gives a negative speed for an unknown one, which this initializer stores as nil.
            self.init(
                time: location.timestamp, coordinate: coordinate, accuracyMeters: location.horizontalAccuracy,
                speed: location.speed)
        }
    }
#endif

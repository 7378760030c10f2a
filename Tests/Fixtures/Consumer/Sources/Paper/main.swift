import Foundation
import HereaboutsKit
import HereaboutsTesting

// The argument is the getting-started guide's own GeoJSON.
let bell = Coordinate(latitude: 39.9496, longitude: -75.1503)
let phone = TestPhone(on: Outing(from: Coordinate(latitude: 39.9496, longitude: -75.16)).walk(to: bell))
let hereabouts = phone.install(
    Hereabouts.Configuration(places: .geoJSON(URL(fileURLWithPath: CommandLine.arguments[1]))))
hereabouts.onOpen = { print("Opened \($0.title) at \($0.link?.absoluteString ?? "no link")") }
hereabouts.start()
phone.run()
phone.notifications.forEach(phone.tap)

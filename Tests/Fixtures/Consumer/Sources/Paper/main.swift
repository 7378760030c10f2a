import Foundation
import HereaboutsKit
import HereaboutsTesting

// A small app: it walks a reader to the Liberty Bell, and taps each alert. Its argument is a guide's own GeoJSON.
let placesFile = URL(fileURLWithPath: CommandLine.arguments[1])
let home = Coordinate(latitude: 39.9496, longitude: -75.16)
let bell = Coordinate(latitude: 39.9496, longitude: -75.1503)

let phone = TestPhone(on: Outing(from: home).walk(to: bell))
let hereabouts = phone.install(Hereabouts.Configuration(places: .geoJSON(placesFile)))
hereabouts.onOpen = { story in
    print("Opened \(story.title) at \(story.link?.absoluteString ?? "no link")")
}
hereabouts.start()
phone.run()

for story in phone.notifications {
    phone.tap(story)
}

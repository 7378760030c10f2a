// swift-tools-version: 6.2
import Foundation
import PackageDescription

// An app's package, as `scripts/check-package` lays it out: beside a clone, with a target for each guide's samples.
let root = URL(fileURLWithPath: Context.packageDirectory)
let guides = (try? FileManager.default.contentsOfDirectory(atPath: root.path + "/Guides")) ?? []
let products = ["HereaboutsKit", "HereaboutsTesting", "HereaboutsMotion", "HereaboutsJournal", "HereaboutsContacts"].map
{
    Target.Dependency.product(name: $0, package: "hereabouts")
}

let package = Package(
    name: "Consumer",
    dependencies: [.package(url: "file://\(root.deletingLastPathComponent().path)/hereabouts.git", branch: "main")],
    targets: [
        .executableTarget(name: "Paper", dependencies: products), .target(name: "SwiftUI", dependencies: [products[0]]),
    ]
        + guides.map { .target(name: $0, dependencies: products + ["SwiftUI"], path: "Guides/\($0)") }
)

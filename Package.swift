// swift-tools-version: 6.1
import PackageDescription

func dependencies(_ names: [String]) -> [Target.Dependency] { names.map { .target(name: "Hereabouts\($0)") } }

/// A target under `Sources/<side>/`, where every name starts with Hereabouts.
func module(_ side: String, _ name: String, imports: [String] = [], excluding exclude: [String] = []) -> Target {
    .target(
        name: "Hereabouts\(name)", dependencies: dependencies(imports), path: "Sources/\(side)/Hereabouts\(name)",
        exclude: exclude)
}

let device = ["Geo", "Model", "Engine", "Kit", "Testing"]
let tools = ["Assets", "Formats", "Simulator"]

let package = Package(
    name: "Hereabouts",
    platforms: [.iOS(.v16), .macOS(.v13)],
    products: [
        .library(name: "HereaboutsKit", targets: ["HereaboutsKit"]),
        .executable(name: "hereabouts", targets: ["HereaboutsCLI"]),
    ],
    targets: [
        module("Device", "Geo"),
        module("Device", "Model", imports: ["Geo"]),
        module("Device", "Engine", imports: ["Geo", "Model"]),
        module("Device", "Kit", imports: ["Geo", "Model", "Engine"]),
        module("Device", "Testing", imports: ["Geo", "Model", "Engine", "Kit"]),
        module("Tools", "Assets", excluding: ["report"]),
        module("Tools", "Formats", imports: ["Geo", "Model"]),
        module("Tools", "Simulator", imports: device + ["Assets"]),
        .executableTarget(
            name: "HereaboutsCLI", dependencies: dependencies(device + tools), path: "Sources/Tools/HereaboutsCLI"),
        .target(name: "HereaboutsHeap", path: "Benchmarks/HereaboutsHeap"),
        .executableTarget(
            name: "HereaboutsBench", dependencies: dependencies(device + tools + ["Heap"]),
            path: "Benchmarks/HereaboutsBench"),
        .testTarget(
            name: "HereaboutsTests", dependencies: dependencies(device + tools + ["CLI"]), path: "Tests",
            exclude: ["Fixtures"]),
    ]
)

// swift-tools-version: 6.2
import PackageDescription

// The server needs C libraries, so a Mac builds without it unless asked. Where Apple's frameworks exist, their stand-ins
// are not even declared.
#if os(Linux)
    let hasServer = Context.environment["HEREABOUTS_SERVER"] != "0"
    let standIns = ["CoreLocation", "CoreMotion", "UserNotifications", "UIKit", "Contacts"]
#else
    let (hasServer, standIns) = (Context.environment["HEREABOUTS_SERVER"] == "1", [String]())
#endif

/// On Apple's systems, Foundation tells a file's encoding instead.
let hasICU = !standIns.isEmpty

/// Every Swift target's name starts with Hereabouts, and every C library's with C.
func dependencies(_ names: [String], libraries: [String] = []) -> [Target.Dependency] {
    names.map { .target(name: "Hereabouts\($0)") } + libraries.map { .target(name: "C\($0)") }
}

func module(_ side: String, _ name: String, imports: [String] = [], libraries: [String] = [], exclude: [String] = [])
    -> Target
{
    .target(
        name: "Hereabouts\(name)", dependencies: dependencies(imports, libraries: libraries),
        path: "Sources/\(side)/Hereabouts\(name)",
        exclude: exclude)
}

let basics = ["Geo", "Text", "Storage", "Model", "Wire"]
let device = basics + ["Engine", "Kit", "Testing"]
let toolkit = ["Motion", "Journal", "Guess"]
let tools = ["Assets", "Formats", "Simulator"]
let server = hasServer ? ["HTTP", "Fetch", "Store", "Import", "Push", "Service"] : []
let onLinux = (standIns.isEmpty ? [] : standIns + ["ReaderModels", "DayModels"]).map {
    Target.Dependency.target(name: $0)
}

let package = Package(
    name: "Hereabouts",
    platforms: [.iOS(.v16), .macOS(hasServer ? .v15 : .v13)],
    products: [
        .library(name: "HereaboutsKit", targets: ["HereaboutsKit"]),
        .library(name: "HereaboutsTesting", targets: ["HereaboutsTesting"]),
        .library(name: "HereaboutsMotion", targets: ["HereaboutsMotion"]),
        .library(name: "HereaboutsJournal", targets: ["HereaboutsJournal"]),
        .library(name: "HereaboutsGuess", targets: ["HereaboutsGuess"]),
        .library(name: "HereaboutsContacts", targets: ["HereaboutsContacts"]),
        .executable(name: "hereabouts", targets: ["HereaboutsCLI"]),
    ],
    targets: [
        module("Device", "Geo"),
        .target(
            name: "HereaboutsText",
            dependencies: hasICU ? [.target(name: "CICU", condition: .when(platforms: [.linux]))] : [],
            path: "Sources/Device/HereaboutsText"),
        module("Device", "Storage", imports: ["Text"]),
        module("Device", "Model", imports: ["Geo", "Text"]),
        module("Device", "Wire", imports: ["Geo", "Text", "Model"]),
        module("Device", "Engine", imports: ["Geo", "Text", "Model"]),
        .target(
            name: "HereaboutsKit",
            dependencies: dependencies(basics + ["Engine"])
                + standIns.filter { $0 != "Contacts" }.map { .target(name: $0, condition: .when(platforms: [.linux])) },
            path: "Sources/Device/HereaboutsKit", resources: [.copy("PrivacyInfo.xcprivacy")],
            swiftSettings: [.define("IOS_FRAMEWORKS", .when(platforms: [.iOS, .linux]))]),
        module("Device", "Testing", imports: basics + ["Engine", "Kit"]),
        module("Device", "Motion", imports: ["Geo", "Text", "Storage", "Model"]),
        module("Device", "Journal", imports: ["Geo", "Text", "Storage", "Model"]),
        module("Device", "Towns", exclude: ["towns.txt"]),
        module("Device", "Guess", imports: ["Geo", "Text", "Model", "Towns"]),
        .target(
            name: "HereaboutsContacts",
            dependencies: dependencies(["Guess"])
                + (standIns.isEmpty ? [] : [.target(name: "Contacts", condition: .when(platforms: [.linux]))]),
            path: "Sources/Device/HereaboutsContacts"),
        module("Tools", "Assets", exclude: ["report", "editor"]),
        .systemLibrary(name: "CZlib", path: "Sources/Tools/CZlib"),
        module("Tools", "Formats", imports: basics + ["Guess"], libraries: ["Zlib"]),
        module("Tools", "Simulator", imports: device + ["Assets"]),
        .executableTarget(
            name: "HereaboutsCLI", dependencies: dependencies(device + toolkit + tools + server),
            path: "Sources/Tools/HereaboutsCLI",
            exclude: hasServer ? [] : ["Server"], swiftSettings: hasServer ? [.define("SERVER")] : []),
        .target(name: "HereaboutsHeap", path: "Benchmarks/HereaboutsHeap"),
        .executableTarget(
            name: "HereaboutsBench", dependencies: dependencies(device + toolkit + tools + ["Heap"]),
            path: "Benchmarks/HereaboutsBench"),
        .testTarget(
            name: "HereaboutsTests",
            dependencies: dependencies(
                device + toolkit + tools + server + ["CLI", "Contacts"] + (hasServer ? ["Fuzz"] : [])) + onLinux,
            path: "Tests",
            exclude: ["Fixtures", "Scripts"] + (hasServer ? [] : ["Server"])
                + (standIns.isEmpty ? ["Apple", "Reader"] : [])),
    ]
)

let standInImports: [String: [Target.Dependency]] = [
    "UserNotifications": ["CoreLocation"], "UIKit": ["UserNotifications"],
]
package.targets += standIns.map {
    .target(name: $0, dependencies: standInImports[$0] ?? [], path: "Sources/StandIns/\($0)")
}

if hasICU {
    package.targets.append(
        .target(
            name: "CICU", path: "Sources/Device/CICU",
            linkerSettings: [.linkedLibrary("icui18n"), .linkedLibrary("icuuc")]))
}

if !standIns.isEmpty {
    // Like any app, they see only what is public.
    package.targets += [
        .target(
            name: "ReaderModels", dependencies: dependencies(["Kit", "Contacts"]) + ["UIKit"],
            path: "Examples/Reader/Models",
            packageAccess: false),
        .target(
            name: "DayModels", dependencies: dependencies(toolkit), path: "Examples/Day/Models", packageAccess: false),
    ]
}

if hasServer {
    // With no `pkgConfig`, an app that wants only the kit gets no warning about libraries that it lacks.
    package.targets += [
        "Microhttpd", "SQLite", "Postgres", "Sodium", "Curl", "Zip", "Nghttp2", "OpenSSL",
    ].map {
        .systemLibrary(name: "C\($0)", path: "Sources/Server/C\($0)")
    }
    package.targets += [
        // Its headers are off the usual path. Swift's own toolchain needs it, so no app lacks it.
        .systemLibrary(name: "CLibXML", path: "Sources/Server/CLibXML", pkgConfig: "libxml-2.0"),
        module("Server", "HTTP", imports: ["Text"], libraries: ["Microhttpd", "Zlib"]),
        module("Server", "Fetch", imports: ["Text", "Model"], libraries: ["Curl"]),
        module("Server", "Store", libraries: ["SQLite", "Postgres", "Sodium"]),
        module("Server", "Import", imports: basics + ["Formats"], libraries: ["LibXML", "Zip"]),
        module("Server", "Push", imports: ["Text", "Model", "Wire"], libraries: ["Nghttp2", "OpenSSL"]),
        module("Server", "Service", imports: device + tools + ["HTTP", "Fetch", "Store", "Import", "Push"]),
        .executableTarget(
            name: "HereaboutsServerBench", dependencies: dependencies(device + server),
            path: "Benchmarks/HereaboutsServerBench"),
        .target(
            name: "HereaboutsFuzz", dependencies: dependencies(device + toolkit + tools + server),
            path: "Benchmarks/HereaboutsFuzz"),
    ]
}

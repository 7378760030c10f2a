// swift-format-ignore-file: AllPublicDeclarationsHaveDocumentation

// Just enough for the guides' samples to compile.
@_exported import UIKit

@MainActor public protocol Scene {}

@MainActor public protocol App {
    associatedtype Body: Scene

    init()
    var body: Body { get }
}

public struct WindowGroup: Scene {
    public init(content: () -> Button) {}
}

public struct Button {
    public init(_ title: String, action: @escaping @MainActor () -> Void) {}
}

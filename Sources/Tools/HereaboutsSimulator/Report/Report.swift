import Foundation
import HereaboutsAssets
import HereaboutsEngine
import HereaboutsKit
import HereaboutsModel
import HereaboutsText

/// The HTML page that `hereabouts simulate --report` writes: a map of one strategy's runs, and every strategy's score.
///
/// A strategy is our own engine or an imitation of another app, and a run is one strategy's simulation of one journey.
///
/// The page needs no network. Its template, style and script are built in from `HereaboutsAssets/report`, and this type
/// joins them to the data.
package struct Report {
    private let comparison: Comparison
    private let mappedStrategy: Strategy
    private let streets: [StreetImage]

    /// Creates the report of a comparison, whose map shows the runs of `strategy`.
    ///
    /// - Parameter streets: The pictures to draw under the map, the widest first.
    package init(_ comparison: Comparison, mapping strategy: Strategy, streets: [StreetImage] = []) {
        self.streets = streets
        self.comparison = comparison
        mappedStrategy = strategy
    }

    /// The whole page.
    package var html: String {
        // These C functions return the files that `HereaboutsAssets` embeds.
        let template = String(cString: hereabouts_report_html())
        let style = String(cString: hereabouts_report_css())
        let script = String(cString: hereabouts_report_js())
        // With no "<" in the JSON, nothing in a user's text can end the script element that holds it.
        let data = json.serialized.replacingOccurrences(of: "<", with: "\\u003c")

        var page = template.replacingOccurrences(of: "/*STYLE*/", with: style)
        page = page.replacingOccurrences(of: "/*SCRIPT*/", with: script)
        // The data goes in last, so that a user's text is never searched for a marker.
        return page.replacingOccurrences(of: "/*DATA*/", with: data)
    }

    /// What the page's script draws.
    private var json: JSONValue {
        let simulation = comparison.simulation
        let credit: JSONValue = ["text": StreetImage.credit, "link": StreetImage.creditLink]
        return [
            "strategy": mappedStrategy.rawValue,
            // The name of the simulated phone's model of errors and delays, such as "typical".
            "phone": simulation.profile.name,
            // A JavaScript number cannot hold every 64-bit seed.
            "seed": String(simulation.seed),
            "placeCount": simulation.library.catalog.count,
            "scores": comparison.strategies.map(scoreJSON),
            "policyNote": comparison.policyNote(on: mappedStrategy),
            "days": journeyMaps,
            "streetImages": streets.map(\.address),
            "streetCredit": streets.isEmpty ? nil : credit,
        ]
    }

    private func scoreJSON(of strategy: Strategy) -> JSONValue {
        comparison.score(of: strategy).json + ["strategy": strategy.rawValue, "summary": strategy.summary]
    }

    /// A map for each journey, with the run and the places that the reader really went through.
    private var journeyMaps: [JSONValue] {
        let simulation = comparison.simulation
        let runsWithTruths = Array(zip(comparison.runs(of: mappedStrategy), comparison.groundTruths))
        return runsWithTruths.concurrentMap { run, truth in
            RunMap(run: run, truth: truth, simulation: simulation, streets: streets).json
        }
    }
}

import Foundation
import HereaboutsModel
import HereaboutsTesting
import HereaboutsText
import Testing

/// Reading and writing dates and times, and the weekly `Hours`.
@Suite struct TimeTests {
    /// Parses a time that is in UTC unless it says otherwise. `samples` are the other dates of its file.
    private func instant(_ text: String, samples: [String] = []) throws -> Date {
        try TimestampParser(samples: samples).parse(text).date(in: .gmt)
    }

    // MARK: - Reading

    @Test(arguments: [
        "2026-05-16T14:30:00Z",
        "2026-05-16 14:30",
        "2026-05-16t10:30:00-04:00",
        "20260516T143000Z",
        "16/05/2026 14:30:00",
        "5/16/2026 2:30 PM",
        "16.5.26 14:30",
        "Sat, 16 May 2026 16:30:00 +0200",
        "May 16th, 2026 at 2:30pm",
        "1778941800",
        "1778941800000",
    ])
    func everySpellingGivesTheSameInstant(text: String) throws {
        #expect(try instant(text) == Date("2026-05-16T14:30:00Z"))
    }

    @Test(arguments: [
        "",
        "soon",
        "2026-02-30 10:00",
        "2026-05-16T25:00:00Z",
        "2026-05-16T10:00+99:00",
        "99999999999999999999:1",
        "1-2",
        // A leap day only in the Julian calendar, which Foundation uses for that year.
        "1500-02-29",
    ])
    func nonsenseIsRefused(text: String) {
        expectError("is not a date") { try instant(text) }
    }

    @Test func aDateThatCouldBeDayFirstOrMonthFirstIsRefused() {
        expectError("day first or month first") { try instant("03/04/2026") }
    }

    @Test func anotherDateOfTheFileSettlesTheOrderOfDayAndMonth() throws {
        #expect(try instant("03/04/2026", samples: ["25/12/2026"]) == Date("2026-04-03T00:00:00Z"))
        #expect(try instant("03/04/2026", samples: ["12/25/2026"]) == Date("2026-03-04T00:00:00Z"))
    }

    @Test func anEarlyDateIsInTheGregorianCalendar() throws {
        #expect(try instant("0001-01-01T00:00:00Z").timeIntervalSince1970 == -62_135_596_800)
    }

    // MARK: - Writing

    @Test func foundationAndOurParserBothReadTheTimesThatWeWrite() throws {
        let from1906To2223 = -2e9...8e9
        var dice = Dice(seed: 1)
        for _ in 0..<300 {
            let wholeSecond = Date(timeIntervalSince1970: dice.uniform(from1906To2223).rounded())
            let withFraction = wholeSecond + 0.25

            #expect(Date(wholeSecond.iso8601) == wholeSecond)
            #expect(try instant(withFraction.iso8601) == withFraction)
        }
    }

    @Test(arguments: [
        "0001-01-01T00:00:00Z",
        "1500-06-15T23:59:59.500Z",
        // One of the ten days that the change of calendar skipped.
        "1582-10-10T00:00:00Z",
        "2000-02-29T12:00:00Z",
        "9999-12-31T23:59:59Z",
    ])
    func anyDateIsWrittenAsItWasRead(text: String) throws {
        #expect(try instant(text).iso8601 == text)
    }

    // MARK: - Hours

    @Test func hoursAgreeWithFoundationsCalendar() throws {
        let aboutAYearInSeconds = 3e7
        var dice = Dice(seed: 2)
        for _ in 0..<1000 {
            let sample = RandomHours(&dice)
            let date = Date.noon + dice.uniform(0...aboutAYearInSeconds)

            #expect(try sample.hours.contains(date, in: .newYork) == sample.containsByCalendar(date, in: .newYork))
        }
    }

    @Test func hoursAreReadBackFromTheirDescription() throws {
        var dice = Dice(seed: 2)
        for _ in 0..<1000 {
            let hours = try RandomHours(&dice).hours

            #expect(Hours(hours.description) == hours)
        }
    }
}

/// Random whole hours on one day of the week, with an independent way to tell whether they contain an instant.
private struct RandomHours {
    let startHour: Int
    let endHour: Int
    /// Counted from Monday as 0.
    let startDay: Int

    init(_ dice: inout Dice) {
        startHour = dice.pick(0...23)
        endHour = dice.pick(0...23)
        startDay = dice.pick(0...6)
    }

    var hours: Hours {
        get throws {
            let weekday = try #require(Hours.Weekday(rawValue: startDay))
            return Hours(from: (startHour, 0), to: (endHour, 0), on: [weekday])
        }
    }

    func containsByCalendar(_ date: Date, in zone: TimeZone) -> Bool {
        var calendar = Calendar(identifier: .gregorian)
        calendar.timeZone = zone
        let hour = calendar.component(.hour, from: date)
        // Foundation counts the days from Sunday as 1.
        let day = (calendar.component(.weekday, from: date) + 5) % 7

        if startHour < endHour { return day == startDay && (startHour..<endHour).contains(hour) }
        let isBeforeMidnight = day == startDay && hour >= startHour
        let isAfterMidnight = day == (startDay + 1) % 7 && hour < endHour
        return isBeforeMidnight || isAfterMidnight
    }
}

import json
import sys
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT / "scripts"))

from compatibility import Comparison  # noqa: E402

NEAREST = "GET /v1/places/nearest"
REGISTRATION = "PUT /v1/installs/{id} body"


def read_document():
    return json.loads((ROOT / "docs/openapi.json").read_text())


def json_schema(body):
    return body["content"]["application/json"]["schema"]


class CompatibilityTests(unittest.TestCase):
    """Each test changes a copy of today's document, and compares the copy with the original."""

    def setUp(self):
        self.document = read_document()
        self.nearest = self.document["paths"]["/v1/places/nearest"]["get"]
        self.registration = json_schema(self.document["paths"]["/v1/installs/{id}"]["put"]["requestBody"])
        self.place = json_schema(self.nearest["responses"]["200"])["properties"]["places"]["items"]

    def breaks(self):
        return list(Comparison(old_document=read_document(), new_document=self.document).breaks())

    def test_removing_a_route_is_a_break(self):
        del self.document["paths"]["/healthz"]
        self.assertEqual(self.breaks(), ["GET /healthz is gone"])

    def test_removing_a_field_from_a_shared_schema_is_a_break(self):
        del self.document["components"]["schemas"]["TilePage"]["properties"]["edition"]
        self.assertRegex(self.breaks()[0], r"200\.edition is gone$")

    def test_removing_a_parameter_is_a_break(self):
        removed = self.nearest["parameters"].pop()
        self.assertEqual(self.breaks(), [f"{NEAREST} parameters.query.{removed['name']} is gone"])

    def test_asking_for_credentials_is_a_break(self):
        self.nearest["security"] = [{"key": []}]
        self.assertEqual(self.breaks(), [f"{NEAREST}: it needs other credentials"])

    def test_a_tighter_bound_on_a_parameter_is_a_break(self):
        self.nearest["parameters"][0]["schema"]["maximum"] = 80
        self.assertEqual(self.breaks(), [f"{NEAREST} parameters.query.lat: its maximum is tighter"])

    def test_requiring_another_field_of_a_request_is_a_break(self):
        self.registration["required"].append("city")
        self.assertEqual(self.breaks(), [f"{REGISTRATION}: what is required changed"])

    def test_accepting_fewer_values_is_a_break(self):
        self.registration["properties"]["environment"]["enum"].pop()
        self.assertEqual(self.breaks(), [f"{REGISTRATION}.environment: its enum changed"])

    def test_alternatives_that_leave_out_the_old_type_are_a_break(self):
        self.registration["properties"]["city"] = {"anyOf": [{"type": "integer"}]}
        self.assertEqual(self.breaks(), [f"{REGISTRATION}.city: its anyOf changed"])

    def test_making_a_field_of_a_response_optional_is_a_break(self):
        self.place["required"].remove("title")
        self.assertEqual(self.breaks(), [f"{NEAREST} 200.places[]: what is required changed"])

    def test_changing_the_type_of_a_field_of_a_response_is_a_break(self):
        self.place["properties"]["id"]["type"] = "integer"
        self.assertEqual(self.breaks(), [f"{NEAREST} 200.places[].id: its type changed"])

    def test_new_routes_and_optional_parameters_are_no_break(self):
        self.document["paths"]["/v1/new"] = {"get": self.nearest}
        self.nearest["parameters"].append({"name": "new", "in": "query", "schema": {"type": "string"}})
        self.assertEqual(self.breaks(), [])

    def test_accepting_more_in_a_request_is_no_break(self):
        fields = self.registration["properties"]
        fields["city"]["maxLength"] += 100
        fields["tile"] = {"anyOf": [fields["tile"], {"type": "integer"}]}
        self.assertEqual(self.breaks(), [])

    def test_a_new_field_in_a_response_is_no_break(self):
        self.place["properties"]["new"] = {"type": "string"}
        self.place["required"].append("new")
        self.assertEqual(self.breaks(), [])

// An app writes one import, and has stories, shapes, the policy and decisions with it.
@_exported import HereaboutsEngine
@_exported import HereaboutsGeo
@_exported import HereaboutsModel
@_exported import HereaboutsStorage

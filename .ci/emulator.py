"""moto's server, with the services that fleetdiff reads loaded beforehand.

moto loads a service at its first call, and meanwhile every other call waits. On a busy machine that can
take most of the ten seconds that fleetdiff gives a call on demand.
"""

from importlib import import_module

from moto.server import main

SERVICES = "applicationautoscaling autoscaling batch cloudwatch ec2 ecs eks elb elbv2 iam kms servicequotas ssm sts"

for service in SERVICES.split():
    import_module(f"moto.{service}.urls")
main()

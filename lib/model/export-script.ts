/** The AWS CLI commands whose output stands in for a scan. They only read. */
export const EXPORT_SCRIPT = `#!/bin/sh
# Saves one account and region into ./aws for fleetdiff. Set AWS_REGION, and AWS_PROFILE if you use one.
# To check images that only a plan names, pass their ids as arguments.
export AWS_DEFAULT_OUTPUT=json AWS_PAGER=
[ -z "$AWS_REGION" ] || export AWS_DEFAULT_REGION="$AWS_REGION" # Version 1 of the CLI reads only this.
mkdir -p aws && cd aws || exit 1
save() { name=$1; shift; aws "$@" > "$name.json" || rm -f "$name.json"; }

save identity sts get-caller-identity
save profiles iam list-instance-profiles
save roles iam list-roles
save groups autoscaling describe-auto-scaling-groups
save configurations autoscaling describe-launch-configurations
save policies autoscaling describe-policies
save schedules autoscaling describe-scheduled-actions
save activities autoscaling describe-scaling-activities --max-items 1000
save fleets ec2 describe-spot-fleet-requests
save templates ec2 describe-launch-templates --page-size 200
for id in $(grep -o '"lt-[0-9a-f]*"' templates.json | tr -d '"' | sort -u); do
  save "versions-$id" ec2 describe-launch-template-versions --launch-template-id "$id" --page-size 200
done
save keys ec2 describe-key-pairs
save security-groups ec2 describe-security-groups
save subnets ec2 describe-subnets
save instances ec2 describe-instances
save target-groups elbv2 describe-target-groups
save scaling-targets application-autoscaling describe-scalable-targets --service-namespace ec2

rm -f images-*.json parameter-*.json
{ cat versions-*.json 2>/dev/null; echo "$@"; } | grep -o 'resolve:ssm:[A-Za-z0-9_./:-]*' | cut -c13- | sort -u | cat -n |
  while read -r number parameter; do
    save "parameter-$number" ssm get-parameters --names "$parameter" --query "{Parameters: Parameters, Asked: ['$parameter']}"
  done
{ cat configurations.json fleets.json versions-*.json parameter-*.json 2>/dev/null; echo "$@"; } |
  grep -o 'ami-[0-9a-f]\\{8,\\}' | sort -u | xargs -r -n 100 | tr ' ' , |
  while read -r ids; do
    save "images-\${ids%%,*}" ec2 describe-images --include-deprecated --include-disabled \\
      --filters "Name=image-id,Values=$ids" \\
      --query "{Images: Images, Asked: ['$(echo "$ids" | sed "s/,/','/g")']}"
  done
`;

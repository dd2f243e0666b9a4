import subprocess
from pathlib import Path

from tests.deploy.manifests import ROOT, needs, write_rules

pytestmark = needs("kubectl", "promtool")
CASES = Path(__file__).with_name("alerts.test.yaml")


def test_the_alerts_fire_when_they_should(tmp_path):
    write_rules(rules := tmp_path / "rules.yaml")
    subprocess.run(["promtool", "check", "rules", rules], check=True)
    subprocess.run(["promtool", "test", "rules", CASES.copy_into(tmp_path)], check=True)


def test_each_alert_has_a_case_and_a_runbook(tmp_path):
    alerts = write_rules(tmp_path / "rules.yaml")[-1]["rules"]
    assert alerts
    for alert in alerts:
        page, _, anchor = alert["annotations"]["runbook"].partition("#")
        assert anchor == alert["alert"].lower()
        assert f"## {alert['alert']}\n" in (ROOT / page).read_text()
        assert alert["alert"] in CASES.read_text()

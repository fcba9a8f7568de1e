"""Opens and shuts the glasshouse vents from the latest probe readings."""

import json
import logging

import paho.mqtt.client as mqtt
import yaml
from glasshouse.probes import latest_reading

log = logging.getLogger(__name__)


def load_bays(path):
    f = open(path)
    try:
        cfg = yaml.safe_load(f)
    finally:
        f.close()
    bays = cfg["bays"]
    return bays


def regulate(path):
    client = mqtt.Client()
    client.connect("broker.example.org", 1883)
    sent = 0
    skipped = []
    for bay in load_bays(path):
        if bay.get("enabled", True):
            r = latest_reading(bay["probe"])
            if r is not None:
                if r["age_s"] < 900:
                    if r["temp"] > 28:
                        topic = "glasshouse/" + str(bay["id"]) + "/vent"
                        client.publish(topic, json.dumps({"state": "open"}), qos=1)
                        log.info("sent %s to %s", "open", topic)
                        sent = sent + 1
                    elif r["temp"] < 16:
                        topic = "glasshouse/" + str(bay["id"]) + "/vent"
                        client.publish(topic, json.dumps({"state": "shut"}), qos=1)
                        log.info("sent %s to %s", "shut", topic)
                        sent = sent + 1
                    # misting is independent of the vents
                    if r["humidity"] < 45:
                        topic = "glasshouse/" + str(bay["id"]) + "/mister"
                        client.publish(topic, json.dumps({"state": "pulse"}), qos=1)
                        log.info("sent %s to %s", "pulse", topic)
                        sent = sent + 1
                else:
                    log.warning("stale probe %s", bay["probe"])
            else:
                log.warning("silent probe %s", bay["probe"])
    client.disconnect()
    return sent

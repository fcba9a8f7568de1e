"""Opens and shuts the glasshouse vents from the latest probe readings."""

import json
import logging

import paho.mqtt.client as mqtt
import yaml
from glasshouse.probes import latest_reading

log = logging.getLogger(__name__)

STALE_AFTER_S = 900
OPEN_ABOVE_TEMP = 28
SHUT_BELOW_TEMP = 16
MIST_BELOW_HUMIDITY = 45


def load_bays(path):
    with open(path) as f:
        cfg = yaml.safe_load(f)
    return cfg["bays"]


def _send(client, bay, device, state):
    topic = "glasshouse/" + str(bay["id"]) + "/" + device
    client.publish(topic, json.dumps({"state": state}), qos=1)
    log.info("sent %s to %s", state, topic)


def _adjust_bay(client, bay, reading):
    """Return the number of commands sent."""
    sent = 0
    if reading["temp"] > OPEN_ABOVE_TEMP:
        _send(client, bay, "vent", "open")
        sent += 1
    elif reading["temp"] < SHUT_BELOW_TEMP:
        _send(client, bay, "vent", "shut")
        sent += 1
    # misting is independent of the vents
    if reading["humidity"] < MIST_BELOW_HUMIDITY:
        _send(client, bay, "mister", "pulse")
        sent += 1
    return sent


def regulate(path):
    client = mqtt.Client()
    client.connect("broker.example.org", 1883)
    sent = 0
    for bay in load_bays(path):
        if not bay.get("enabled", True):
            continue
        reading = latest_reading(bay["probe"])
        if reading is None:
            log.warning("silent probe %s", bay["probe"])
        elif reading["age_s"] < STALE_AFTER_S:
            sent += _adjust_bay(client, bay, reading)
        else:
            log.warning("stale probe %s", bay["probe"])
    client.disconnect()
    return sent

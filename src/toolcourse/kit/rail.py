"""Sample data for the rail travel assistant. The cities are real; trains, fares and orders are invented."""

from datetime import date
from typing import TypedDict


class Train(TypedDict):
    number: str
    origin: str
    destination: str
    departs: str
    arrives: str
    fare: int  # second class, in yuan
    seats: int  # still for sale


class Order(TypedDict):
    passenger: str
    train: str
    date: str
    status: str


TODAY = date(2027, 3, 12)  # a Friday; lessons that need the date use this one, so that their outputs repeat

CHINESE_NAMES = {
    "Beijing": "北京",
    "Chengdu": "成都",
    "Hangzhou": "杭州",
    "Nanjing": "南京",
    "Shanghai": "上海",
    "Suzhou": "苏州",
    "Xi'an": "西安",
}
STATIONS = list(CHINESE_NAMES)

TRAINS: list[Train] = [
    Train(number=n, origin=origin, destination=to, departs=departs, arrives=arrives, fare=fare, seats=seats)
    for n, origin, to, departs, arrives, fare, seats in [
        ("G1", "Beijing", "Shanghai", "07:00", "11:29", 662, 41),
        ("G87", "Beijing", "Xi'an", "08:30", "12:41", 578, 12),
        ("G15", "Beijing", "Shanghai", "14:00", "18:32", 626, 0),
        ("D1902", "Chengdu", "Xi'an", "09:10", "13:05", 263, 88),
        ("G7502", "Hangzhou", "Shanghai", "08:10", "09:05", 73, 120),
        ("G7604", "Hangzhou", "Nanjing", "12:30", "13:52", 118, 35),
        ("G36", "Hangzhou", "Beijing", "15:05", "19:41", 674, 7),
        ("G7005", "Nanjing", "Suzhou", "09:00", "10:08", 100, 64),
        ("G7615", "Nanjing", "Hangzhou", "17:20", "18:44", 118, 52),
        ("G7311", "Shanghai", "Hangzhou", "07:30", "08:24", 73, 96),
        ("G2", "Shanghai", "Beijing", "09:00", "13:28", 662, 23),
        ("G7012", "Shanghai", "Nanjing", "10:15", "11:54", 140, 58),
        ("D3125", "Shanghai", "Hangzhou", "13:40", "14:58", 56, 3),
        ("G7214", "Suzhou", "Shanghai", "11:05", "11:37", 40, 150),
        ("D1911", "Xi'an", "Chengdu", "14:20", "18:12", 263, 70),
        ("G90", "Xi'an", "Beijing", "16:00", "20:19", 578, 19),
    ]
]

ORDERS: dict[str, Order] = {
    "E1001": Order(passenger="Li Wei", train="G7502", date="2027-03-15", status="paid"),
    "E1002": Order(passenger="Maya Singh", train="G2", date="2027-03-18", status="awaiting payment"),
    "E1003": Order(passenger="王芳", train="D1911", date="2027-03-20", status="refunded"),
}


def trains_from(station: str) -> list[Train]:
    """The trains that leave a station, earliest first. An unknown station has none."""
    return [train for train in TRAINS if train["origin"] == station]


def trains_between(origin: str, destination: str) -> list[Train]:
    """The direct trains between two stations, earliest first."""
    return [train for train in trains_from(origin) if train["destination"] == destination]


def describe(train: Train) -> str:
    """One line about a train: `G7502 Hangzhou 08:10 to Shanghai 09:05, 73 yuan`."""
    return "{number} {origin} {departs} to {destination} {arrives}, {fare} yuan".format(**train)

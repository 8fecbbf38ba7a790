"""A stand-in for Open-Meteo, which needs no key. The places are real; the weather is sample data.

    GET GEOCODING_URL  name (a region or country may follow a comma), count, language, countryCode
        A Chinese name is found only with language=zh. With no match, the reply has no "results" key.
    GET FORECAST_URL   latitude, longitude, daily, timezone, and past_days and forecast_days or else
                       start_date with end_date
        The forecast covers `today` and the 15 days after it. Only the daily variables of `UNITS` have sample
        data, always in those units, and the others are null. Those for soil, rivers and the sea are left out.

An unknown parameter is ignored.

Documentation: https://open-meteo.com/en/docs and https://open-meteo.com/en/docs/geocoding-api
"""

from dataclasses import dataclass
from datetime import date, timedelta
from typing import Any
from zoneinfo import ZoneInfo

import httpx

from toolcourse.kit import rail
from toolcourse.kit.standins.service import Refusal, Service, calendar_day, parsed

GEOCODING_URL = "https://geocoding-api.open-meteo.com/v1/search"
FORECAST_URL = "https://api.open-meteo.com/v1/forecast"

PLACES = {  # latitude, longitude, and the province in English and in Chinese
    "Beijing": (39.91, 116.40, "Beijing", "北京市"),
    "Chengdu": (30.67, 104.07, "Sichuan", "四川"),
    "Hangzhou": (30.29, 120.16, "Zhejiang", "浙江"),
    "Nanjing": (32.06, 118.78, "Jiangsu", "江苏"),
    "Shanghai": (31.22, 121.46, "Shanghai", "上海市"),
    "Suzhou": (31.30, 120.60, "Jiangsu", "江苏"),
    "Xi'an": (34.26, 108.93, "Shaanxi", "陕西"),
}
UNITS = {
    "weather_code": "wmo code",
    "temperature_2m_max": "°C",
    "temperature_2m_min": "°C",
    "precipitation_probability_max": "%",
    "precipitation_sum": "mm",
}
MEASURES = """
    apparent_temperature cape cloud_cover cloudcover dew_point_2m dewpoint_2m precipitation_probability
    pressure_msl relative_humidity_2m snow_depth surface_pressure temperature_2m visibility
    wet_bulb_temperature_2m wind_gusts_10m wind_speed_10m windgusts_10m windspeed_10m
"""
OTHER_DAILY = """
    daylight_duration et0_fao_evapotranspiration precipitation_hours rain_sum shortwave_radiation_sum
    showers_sum snowfall_sum sunrise sunset sunshine_duration uv_index_clear_sky_max uv_index_max weathercode
    wind_direction_10m_dominant winddirection_10m_dominant
"""
SUMMARIES = [f"{measure}_{summary}" for measure in MEASURES.split() for summary in ("min", "mean", "max")]
DAILY = dict.fromkeys([*SUMMARIES, *OTHER_DAILY.split()], "undefined") | UNITS
CHOICES = {
    "temperature_unit": ["celsius", "fahrenheit"],
    "wind_speed_unit": ["kmh", "ms", "mph", "kn"],
    "precipitation_unit": ["mm", "inch"],
    "timeformat": ["iso8601", "unixtime"],
}
# The WMO code, the chance of rain and its amount: clear, partly cloudy, slight rain, overcast, moderate rain.
SKIES = [(0, 0, 0.0), (2, 10, 0.0), (61, 70, 3.2), (3, 25, 0.0), (63, 90, 11.5)]
DAYS_AHEAD, DAYS_BACK = 16, 92


@dataclass(kw_only=True)
class WeatherService(Service):
    today: date = rail.TODAY

    def answer(self, request: httpx.Request) -> dict[str, Any]:
        if (request.method, request.url.path) == ("GET", "/v1/search"):
            return _places(request.url.params)
        if request.url.path == "/v1/forecast":
            return self._forecast(request.url.params)
        raise Refusal(404, "Not Found")

    def error_body(self, refusal: Refusal) -> dict[str, Any]:
        return {"error": True, "reason": refusal.message}

    def over_quota(self) -> httpx.Response:
        reason = "Minutely API request limit exceeded. Please try again in one minute."
        return self.refuse(Refusal(429, reason))

    def _forecast(self, params: httpx.QueryParams) -> dict[str, Any]:
        latitude, longitude = _degrees(params, "latitude", 90), _degrees(params, "longitude", 180)
        reply: dict[str, Any] = {"latitude": latitude, "longitude": longitude, "generationtime_ms": 0.1}
        reply["timezone"] = _zone(params.get("timezone") or "GMT")
        wanted = [name for names in params.get_list("daily") for name in names.split(",")]
        if unknown := [name for name in wanted if name not in DAILY]:
            reason = f"Cannot initialize ForecastVariableDaily from invalid String value {unknown[0]}"
            raise Refusal(400, reason)
        for name, choices in CHOICES.items():
            if name in params and params[name] not in choices:
                raise Refusal(400, f"Cannot initialize {name} from invalid String value {params[name]}")
        days = self._days(params)
        if wanted:
            weather = [_weather(latitude, longitude, day) for day in days]
            reply["daily_units"] = {"time": "iso8601"} | {name: DAILY[name] for name in wanted}
            columns = {name: [each.get(name) for each in weather] for name in wanted}
            reply["daily"] = {"time": [day.isoformat() for day in days], **columns}
        return reply

    def _days(self, params: httpx.QueryParams) -> list[date]:
        if "start_date" in params or "end_date" in params:
            for name in ("past_days", "forecast_days"):
                if params.get(name, "0") != "0":
                    reason = f"Parameter '{name}' is mutually exclusive with 'start_date' and 'end_date'"
                    raise Refusal(400, reason)
            first, last = self._day(params, "start_date"), self._day(params, "end_date")
            if last < first:
                raise Refusal(400, "End-date must be larger or equals than start-date")
            count = (last - first).days + 1
        else:
            back = _day_count(params, "past_days", 0, DAYS_BACK)
            first = self.today - timedelta(days=back)
            count = back + _day_count(params, "forecast_days", 7, DAYS_AHEAD)
        return [first + timedelta(days=n) for n in range(count)]

    def _day(self, params: httpx.QueryParams, name: str) -> date:
        if name not in params:
            raise Refusal(400, "Both 'start_date' and 'end_date' must be set in the url")
        invalid = Refusal(400, "Invalid date format. Make sure to use 'YYYY-MM-DD'")
        day = parsed(calendar_day, params[name], invalid)
        first, last = self.today - timedelta(days=DAYS_BACK), self.today + timedelta(days=DAYS_AHEAD - 1)
        if not first <= day <= last:
            raise Refusal(400, f"Parameter '{name}' is out of allowed range from {first} to {last}")
        return day


def _zone(name: str) -> str:
    try:
        return ZoneInfo("Asia/Shanghai" if name == "auto" else name).key
    except (KeyError, OSError, ValueError):
        raise Refusal(400, "Invalid timezone") from None


def _day_count(params: httpx.QueryParams, name: str, default: int, most: int) -> int:
    given, label = params.get(name, default), name.replace("_", " ").capitalize()
    invalid = Refusal(400, f"{label} is invalid. Allowed range 0 to {most}. Given {given}.")
    count = parsed(int, given, invalid)
    if not 0 <= count <= most:
        raise invalid
    return count


def _places(params: httpx.QueryParams) -> dict[str, Any]:
    if "name" not in params:
        raise Refusal(400, "Parameter name is required.")
    invalid = Refusal(400, "Parameter count must be between 1 and 100.")
    count = parsed(int, params.get("count", 10), invalid)
    if not 1 <= count <= 100:
        raise invalid
    wanted, area, *_ = (part.strip().casefold() for part in f"{params['name']},".split(","))
    chinese, in_china = params.get("language") == "zh", params.get("countryCode", "CN").upper() == "CN"
    found = []
    for english, (latitude, longitude, province, province_zh) in PLACES.items():
        name = rail.CHINESE_NAMES[english] if chinese else english
        # Two characters must match a whole name. Three or more may be its beginning.
        named = wanted == name.casefold() or (len(wanted) >= 3 and english.casefold().startswith(wanted))
        if named and in_china and area in ("", province.casefold(), province_zh, "china", "cn", "中国"):
            found.append(
                {
                    "name": name,
                    "latitude": latitude,
                    "longitude": longitude,
                    "timezone": "Asia/Shanghai",
                    "admin1": province_zh if chinese else province,
                    "country": "中国" if chinese else "China",
                    "country_code": "CN",
                }
            )
    return ({"results": found[:count]} if found else {}) | {"generationtime_ms": 0.1}


def _degrees(params: httpx.QueryParams, name: str, limit: int) -> float:
    given = params.get(name)
    invalid = Refusal(400, f"{name.title()} must be in range of -{limit} to {limit}°. Given: {given}.")
    degrees = parsed(float, given, invalid)
    if not -limit <= degrees <= limit:
        raise invalid
    return degrees


def _weather(latitude: float, longitude: float, day: date) -> dict[str, float]:
    """Invented weather, the same for a place and a day on every run, and cooler towards the poles."""
    turn = day.toordinal() + round(longitude)
    code, chance, rain = SKIES[turn % len(SKIES)]
    high = round(38 - 0.7 * abs(latitude) + turn % 3 - chance / 30, 1)
    return dict(zip(UNITS, (code, high, round(high - 8, 1), chance, rain), strict=True))

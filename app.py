"""The dashboard's entry: the list of pages. A page's id names its link and its file in `dashboard/views`."""

from dashboard.frame import serve

serve(
    {
        "compare": "Compare",
        "tradeoffs": "Trade-offs",
        "bounds": "Bounds",
        "learners": "Learners",
        "trials": "Trials",
        "data": "Data",
    }
)

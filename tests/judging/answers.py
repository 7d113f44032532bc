def answer(client, judge):
    """Fills in the verdict or ballot on the judge's page, always taking the left for the human."""
    link = judge.get_absolute_url()
    page = client.get(link).context
    if page["state"].step == "verdict":
        fields = {"human": "left", "left": "human", "right": "program", "confidence": 70}
        fields["round"] = page["state"].round
    else:
        fields = {field.name: rank for rank, (field, *_) in enumerate(page["cards"], start=1)}
        fields["humans"] = 1
    assert client.post(link, {"action": page["state"].step} | fields).status_code == 302

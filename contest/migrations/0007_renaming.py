from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("contest", "0006_api_token"),
    ]

    operations = [
        migrations.AddField(
            model_name="participant",
            name="former_names",
            field=models.JSONField(default=list),
        ),
        migrations.AddField(
            model_name="participant",
            name="page_version",
            field=models.PositiveIntegerField(default=0),
        ),
    ]

from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("analysis", "0006_readers_and_models"),
    ]

    operations = [
        migrations.AddField(
            model_name="study",
            name="public_token",
            field=models.CharField(blank=True, max_length=32),
        ),
    ]

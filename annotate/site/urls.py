"""Every route. `tests/annotate/test_access.py` fails for one that has no row there."""

from django.contrib.auth.views import LoginView, LogoutView
from django.urls import include, path

import annotate.agreement.api as agreement_api
import annotate.agreement.views as agreement
import annotate.codebook.api as codebook_api
import annotate.codebook.views as codebook
import annotate.coding.api as coding_api
import annotate.coding.coder_api as coder_api
import annotate.coding.coder_views as coder
import annotate.coding.views as coding
import annotate.corpus.api as corpus_api
import annotate.corpus.views as corpus
import annotate.crowd.api as crowd_api
import annotate.crowd.views as crowd
import annotate.gold.adjudication_views as adjudication
import annotate.gold.api as gold_api
import annotate.gold.views as gold
import annotate.jobs.api as jobs_api
import annotate.jobs.views as jobs
import annotate.methods.api as methods_api
import annotate.methods.dictionaries.urls as dictionaries
import annotate.methods.llms.urls as llms
import annotate.methods.views as methods
import annotate.projects.account_views as accounts
import annotate.projects.api as projects_api
import annotate.projects.views as projects
import annotate.publish.api as publish_api
import annotate.publish.views as publish
import annotate.site.views as site
import annotate.validation.api as validation_api
import annotate.validation.views as validation
import annotate.workflow.api as workflow_api
import annotate.workflow.views as workflow

project_pages = [
    path("", workflow.home, name="home"),
    path("import/<slug:kind>/", workflow.upload, name="upload"),
    path("import/<slug:kind>/<slug:token>/", workflow.preview, name="preview"),
    path("jobs/<int:pk>/", jobs.job, name="job"),
    path("corpus/", corpus.corpus, name="corpus"),
    path("corpus/imports/<int:pk>/remove/", corpus.remove_import, name="remove-import"),
    path("rounds/samples/", corpus.samples, name="samples"),
    path("rounds/samples/<str:name>/enlarge/", corpus.enlarge, name="enlarge"),
    path("codebook/", codebook.codebook, name="codebook"),
    path("codebook/edit/", codebook.edit, name="edit-codebook"),
    path("codebook/history/", codebook.history, name="codebook-history"),
    path("codebook/restructure/", codebook.restructure, name="restructure"),
    path("codebook.yaml", codebook.download, name="download-codebook"),
    path("team/", projects.team, name="team"),
    path("team/<str:name>/", projects.teammate, name="teammate"),
    path("exclusion/", coding.exclusion, name="exclusion"),
    path("log/", projects.log, name="log"),
    path("rounds/", coding.round_list, name="rounds"),
    path("rounds/new/", coding.new_round, name="new-round"),
    path("rounds/training/", coding.training, name="known"),
    path("rounds/inbox/", coding.inbox, name="inbox"),
    path("rounds/<str:name>/manage/", coding.manage_round, name="round"),
    path("rounds/<str:name>/crowd/", crowd.crowd, name="crowd"),
    path("rounds/<str:name>/discussion/", agreement.discuss, name="discussion"),
    path("rounds/<str:name>/close/", coding.close_round, name="close-round"),
    path("rounds/<str:name>/code/", coder.screen, name="code"),
    path("unblind/", coder.unblind, name="unblind"),
    path("agreement/", agreement.monitor, {"tab": "overview"}, name="agreement"),
    *(
        path(f"agreement/{tab}/", agreement.monitor, {"tab": tab}, name=tab)
        for tab in ("disagreements", "matrix", "pairs", "pair")
    ),
    path("gold/", gold.gold, name="gold"),
    path("gold/unresolved/", gold.unresolved, name="unresolved"),
    path("gold/coders/", gold.coder_errors, name="coder-errors"),
    path("gold/differences/", gold.compare_releases, name="differences"),
    path("gold/adjudicate/", adjudication.adjudicate, name="adjudicate"),
    path("gold/decisions/", adjudication.verdicts, name="verdicts"),
    path("gold/decisions/reuse/", adjudication.reuse_unit, name="reuse"),
    path("methods/", methods.method_list, name="methods"),
    *dictionaries.project_pages,
    *llms.project_pages,
    path("methods/run/", methods.run_page, name="run"),
    path("methods/new/<slug:kind>/", methods.run_method, name="run-method"),
    path("results/", validation.results, name="results"),
    path("results/method/", validation.method, name="method"),
    path("results/errors/", validation.errors, name="errors"),
    path("export/", publish.export_page, name="export"),
    path("export/<slug:kind>.<slug:extension>", publish.download, name="download"),
]

project_api = [
    path("rounds/<str:name>/next/", coder_api.Next.as_view(), name="api-next"),
    path("rounds/<str:name>/close/", coding_api.Close.as_view(), name="api-close"),
    path("rounds/<str:name>/unblind/", coding_api.Unblind.as_view(), name="api-unblind"),
    path("rounds/<str:name>/history/", coder_api.History.as_view(), name="api-history"),
    path("rounds/<str:name>/steer/", coding_api.Steer.as_view(), name="api-steer"),
    path("rounds/<str:name>/crowd/", crowd_api.Crowd.as_view(), name="api-crowd"),
    path(
        "rounds/<str:name>/discussion/", agreement_api.Discussion.as_view(), name="api-discussion"
    ),
    path("training/", coding_api.Training.as_view(), name="api-training"),
    path("known/", coding_api.KnownUnits.as_view(), name="api-known"),
    path("inbox/", coding_api.Inbox.as_view(), name="api-inbox"),
    path("exclusions/", coding_api.Exclusions.as_view(), name="api-exclusions"),
    path("exclusions/<path:name>/", coding_api.Exclusion.as_view(), name="api-exclusion"),
    path("rounds/", coding_api.Rounds.as_view(), name="api-rounds"),
    path("import/<slug:kind>/", workflow_api.Import.as_view(), name="api-import"),
    path("jobs/<int:pk>/", jobs_api.JobStatus.as_view(), name="api-job"),
    path("units/", corpus_api.Units.as_view(), name="api-units"),
    path("imports/", corpus_api.Imports.as_view(), name="api-imports"),
    path("imports/<int:pk>/", corpus_api.OneImport.as_view(), name="api-one-import"),
    path("samples/", corpus_api.Samples.as_view(), name="api-samples"),
    path("samples/<str:name>/enlarge/", corpus_api.Enlarge.as_view(), name="api-enlarge"),
    path("codebook/versions/", codebook_api.Versions.as_view(), name="api-versions"),
    path("codebook/merge/", codebook_api.Restructure.as_view(), {"merges": True}, name="api-merge"),
    path(
        "codebook/split/", codebook_api.Restructure.as_view(), {"merges": False}, name="api-split"
    ),
    path("log/", projects_api.Log.as_view(), name="api-log"),
    path("codebook/", codebook_api.CurrentCodebook.as_view(), name="api-codebook"),
    path("team/", projects_api.Team.as_view(), name="api-team"),
    path("team/<str:name>/", projects_api.Teammate.as_view(), name="api-teammate"),
    path("agreement/", agreement_api.Agreement.as_view(), name="api-agreement"),
    path("disagreements/", agreement_api.Disagreements.as_view(), name="api-disagreements"),
    path("gold/", gold_api.Releases.as_view(), name="api-gold"),
    path("gold/unresolved/", gold_api.Unresolved.as_view(), name="api-unresolved"),
    path("gold/differences/", gold_api.ReleaseDifferences.as_view(), name="api-differences"),
    path("adjudication/next/", gold_api.NextCase.as_view(), name="api-case"),
    path("adjudication/decisions/", gold_api.Verdicts.as_view(), name="api-verdicts"),
    path("adjudication/reuse/", gold_api.Reuse.as_view(), name="api-reuse"),
    path("methods/", methods_api.Methods.as_view(), name="api-methods"),
    *dictionaries.project_api,
    *llms.project_api,
    path("methods/<slug:kind>/", methods_api.RunMethod.as_view(), name="api-run"),
    path("compare/", validation_api.Compare.as_view(), name="api-compare"),
    path("errors/", validation_api.Errors.as_view(), name="api-errors"),
    path("export/<slug:kind>.<slug:extension>", publish_api.Download.as_view(), name="api-export"),
]

urlpatterns = [
    path("api/assignments/<int:ticket>/submit/", coder_api.Submit.as_view(), name="api-submit"),
    *(
        path(
            f"api/assignments/<int:ticket>/{kind}/",
            coder_api.WriteNote.as_view(),
            {"kind": kind},
            name=f"api-{kind}",
        )
        for kind in ("skip", "flag")
    ),
    path("api/agreement/", agreement_api.SheetAgreement.as_view(), name="api-sheet"),
    path("api/projects/", workflow_api.Projects.as_view(), name="api-projects"),
    path("api/projects/<slug:project>/", include(project_api)),
    path("projects/<slug:project>/", include(project_pages)),
    path("", projects.projects, name="projects"),
    path("new-project/", workflow.new_project, name="new-project"),
    path("sheet/", agreement.upload_sheet, name="upload-sheet"),
    path("sheet/<slug:token>/", agreement.sheet, name="sheet"),
    path("sheet/<slug:token>/<slug:tab>/", agreement.sheet, name="sheet-tab"),
    path("join/", projects.join, name="join"),
    path("sign-in/", LoginView.as_view(template_name="projects/sign_in.html"), name="sign-in"),
    path("sign-out/", LogoutView.as_view(), name="sign-out"),
    path("link/<slug:secret>/", accounts.use_link, name="link"),
    path("crowd/<slug:secret>/", crowd.enter, name="crowd-entry"),
    path("account/", accounts.account, name="account"),
    path("account/tokens/", accounts.tokens, name="tokens"),
    *llms.on_the_server,
    path("server/", site.server, name="server"),
    path("server/backup/", site.download_backup, name="backup"),
]

from rest_framework.authentication import TokenAuthentication
from rest_framework.exceptions import AuthenticationFailed

from annotate.projects import accounts
from annotate.projects.models import User


class HashedTokenAuthentication(TokenAuthentication):
    def authenticate_credentials(self, key: str) -> tuple[User, None]:
        user = accounts.user_of_token(key)
        if user is None:
            raise AuthenticationFailed("This token is not valid.")
        return user, None
